/// Title: Timers, a loop and a call
/// baz is due almost at once, but the script still has a loop to run and a
/// function to call. Does baz get in between?
/// Prints: 1 | A | B | 2 | baz | boo | foo
/// Steps: main/main timers/timers timers/timers timers/timers
/// Moral: All of the script runs before any callback.

function foo() { console.log('foo'); }
function boo() { console.log('boo'); }
function baz() { console.log('baz'); }
function two() { console.log(2); }

console.log(1);
setTimeout(foo, 6500);
setTimeout(boo, 2500);
/// Even when it is due, baz has to wait for an empty stack.
setTimeout(baz, 0);
for (const letter of ['A', 'B']) console.log(letter);
two();
