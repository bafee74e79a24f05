/// Title: Promise.all
/// Promise.all makes one promise out of several. It starts nothing: the timers
/// are running already. The slow one is listed first; where does its result go?
/// View: tasks
/// Prints: [ 'slow', 'fast' ]
/// Moral: all waits for the last, and keeps the order of the list.

let a = after(500, 'slow');
let b = after(100, 'fast');
/// all puts a job on each promise, which notes its result in its own place.
Promise.all([a, b])
  .then(show);
function show(results) {
  console.log(results);
}
function after(ms, x) {
  return new Promise((ok) =>
    setTimeout(ok, ms, x));
}
