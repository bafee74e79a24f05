/// Title: Timers, a loop and a call
/// baz falls due while the script is still at work, with a loop to run and a line
/// to print. Does baz get in between?
/// View: basic
/// Prints: 1 | A | B | 2 | baz | boo | foo
/// Steps: main/main timers/timers timers/timers timers/timers
/// Moral: All of the script runs before any callback.

console.log(1);
setTimeout(foo, 6500);
setTimeout(boo, 2500);
/// Even when it is due, baz has to wait for an empty stack.
setTimeout(baz, 0);
/// This keeps the script busy for 5 ms, which is more than baz's delay.
work(5);
for (const c of 'AB') {
  console.log(c);
}
console.log(2);

function foo() {
  console.log('foo');
}
function boo() {
  console.log('boo');
}
function baz() {
  console.log('baz');
}
function work(ms) {
  const t = Date.now() + ms;
  while (Date.now() < t);
}
