/// Title: Starvation by awaits
/// A loop with an await in it looks polite. But if what it awaits is already
/// there, it only goes to the back of the promise queue.
/// View: tasks
/// Prints: poll 1 | poll 2 | poll 3 | poll 4 | gave up | timer
/// Steps: main/main promise/main promise/main promise/main promise/main timers/timers
/// Moral: await yields to other microtasks, not to the loop.

let done = false;
/// This would end the wait, if it got to run in time.
setTimeout(function end() {
  done = true;
  console.log('timer');
}, 0);
async function wait() {
  let n = 0;
  while (!done && n++ < 4) {
    console.log('poll', n);
    await null;
  }
  if (!done) {
    console.log('gave up');
  }
}
wait();
