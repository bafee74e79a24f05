// A debugger that pauses reads these, to describe `this` and the return value.
class Odd extends Error {
  get splice() { console.log('splice was read'); return undefined; }
  get message() { console.log('message was read'); return ''; }
  self() { return this; }
}
Error.prepareStackTrace = () => console.log('the stack was formatted');
new Odd().self();
console.log('end');
