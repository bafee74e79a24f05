/// Title: Microtasks go first
/// A promise's callback has a queue of its own, which is emptied before the
/// loop takes anything else. foo is scheduled first; does it run first?
/// Prints: 1 | 2 | boo | foo
/// Steps: main/main promise/main timers/timers
/// Moral: Promise jobs overtake every timer, however long it has been due.

function foo() { console.log('foo'); }
function boo() { console.log('boo'); }

console.log(1);
/// A timer is a macrotask: it needs the loop to come round.
setTimeout(foo, 0);
/// A promise job is a microtask: it needs only an empty stack.
Promise.resolve().then(boo);
console.log(2);
