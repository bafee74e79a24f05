/// Title: Two timers
/// Timers count down side by side, off the stack. The order in which they were
/// set does not matter; the order in which they fall due does.
/// View: basic
/// Prints: 1 | 2 | boo | foo
/// Steps: main/main timers/timers timers/timers
/// Moral: While it waits for a timer, the loop sleeps.

function foo() {
  console.log('foo');
}
function boo() {
  console.log('boo');
}
console.log(1);
/// Set first, but due last.
setTimeout(foo, 3500);
/// Set second, but due first.
setTimeout(boo, 1000);
console.log(2);
