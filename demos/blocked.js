/// Title: A blocked loop
/// The timer is due after 50 ms, but another callback holds the stack for 200.
/// When the timer has run, press w to see who is to blame.
/// View: basic
/// Prints: hashed | the timer is late
/// Steps: main/main check/check timers/timers
/// Moral: A delay is the least that a timer waits. Nothing interrupts a callback.

const t = Date.now();
setTimeout(alarm, 50);
/// setImmediate has no delay to wait for.
setImmediate(hash);
function hash() {
  /// The timer falls due meanwhile, and can only wait in its queue.
  while (Date.now() < t + 200);
  console.log('hashed');
}
function alarm() {
  const ms = Date.now() - t;
  console.log('the timer is',
    ms > 150 ? 'late' : 'ok');
}
