/// Title: A chain of thens
/// Each then returns a new promise, which gets what its callback returns. So a
/// chain moves one link at a time, and another job can get in between. Press p at
/// any point to see the promises.
/// View: tasks
/// Prints: got 1 | other | result 11
/// Steps: main/main promise/main promise/main promise/main
/// Moral: A link joins the queue only when the one before it has returned.

function add(n) {
  console.log('got', n);
  return n + 10;
}
function show(n) {
  console.log('result', n);
}
function other() {
  console.log('other');
}
Promise.resolve(1)
  .then(add)
  /// show is on the promise that the first then has returned.
  .then(show);
Promise.resolve()
  .then(other);
