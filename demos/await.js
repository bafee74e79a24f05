/// Title: await
/// An async function runs like any other until its first await. There it
/// leaves the stack, and the rest of it becomes a promise job.
/// View: tasks
/// Prints: boil | carry on | steep | pour
/// Steps: main/main promise/main timers/timers promise/timers
/// Moral: await pauses one function. It never pauses the program.

const sleep = (ms) =>
  new Promise((wake) =>
    setTimeout(wake, ms));
async function tea() {
  console.log('boil');
  /// Even a value that is already there costs one job.
  await null;
  console.log('steep');
  /// The function stays out of every queue until the timer resolves its promise.
  await sleep(100);
  console.log('pour');
}
tea();
console.log('carry on');
