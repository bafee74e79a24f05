// Its line steps run out at the very end of the stack.
let caught = 0;
function tidy() { for (let i = 0; i < 400; i++) caught = 1; }
function deeper() {
  try { deeper(); } catch { tidy(); }
}
deeper();
console.log(caught);
