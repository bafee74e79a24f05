/// Title: Awaits in turn, or side by side
/// Two waits of 100 ms each. How long they take together depends on when the
/// second one starts. Watch how many timers are counting down at once.
/// View: tasks
/// Prints: in turn | together
/// Moral: Start all that is independent first, and only then await it.

const sleep = (ms) =>
  new Promise((wake) =>
    setTimeout(wake, ms));
async function run() {
  await sleep(100);
  /// This timer is not set until the first has run: 200 ms for the two.
  await sleep(100);
  console.log('in turn');
  const a = sleep(100);
  /// Both timers now count down together: 100 ms for the two.
  const b = sleep(100);
  await Promise.all([a, b]);
  console.log('together');
}
run();
