/// Title: Two async functions: a puzzle
/// A favourite of interviews. One async function awaits another, beside a timer
/// and a promise. Press z, and put the eight lines in order before you watch.
/// View: tasks
/// Prints: start | one starts | two | executor | end | one ends | then | timer
/// Steps: main/main promise/main promise/main timers/timers
/// Moral: First all that is synchronous, then the microtasks in order, then timers.

const { log } = console;
async function one() {
  log('one starts');
  /// two is called first, and runs at once. Only then does await suspend one.
  await two();
  log('one ends');
}
async function two() {
  log('two');
}
log('start');
setTimeout(() =>
  log('timer'));
one();
new Promise((resolve) => {
  log('executor');
  resolve();
}).then(() => log('then'));
log('end');
