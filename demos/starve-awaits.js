/// Title: Starvation by awaits
/// A loop with an await in it looks polite. But if what it awaits is already
/// there, it only goes to the back of the promise queue.
/// Prints: poll 1 | poll 2 | poll 3 | poll 4 | gave up | timer
/// Steps: main/main promise/main promise/main promise/main promise/main timers/timers
/// Moral: await yields to other microtasks, not to the loop.

let done = false;
/// This would end the wait, if it ever got to run.
setTimeout(() => { done = true; console.log('timer'); }, 0);
async function wait() {
  for (let n = 1; !done && n <= 4; n++) {
    console.log('poll', n);
    await null;
  }
  console.log(done ? 'done' : 'gave up');
}
wait();
