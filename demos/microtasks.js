/// Title: Microtasks go first
/// A promise's callback has a queue of its own, which is emptied before the loop
/// takes anything else. foo is scheduled first, and is ready first too. Does it
/// run first?
/// View: tasks
/// Prints: 1 | 2 | boo | foo
/// Steps: main/main promise/main timers/timers
/// Moral: Promise jobs overtake every timer, however long it has been due.

console.log(1);
/// A timer is a task: it needs the loop to come round.
setTimeout(foo, 0);
/// This keeps the script busy for 5 ms, which is more than foo's delay.
work(5);
/// A promise job is a microtask: it needs only an empty stack.
Promise.resolve().then(boo);
console.log(2);

function foo() {
  console.log('foo');
}
function boo() {
  console.log('boo');
}
function work(ms) {
  const t = Date.now() + ms;
  while (Date.now() < t);
}
