/// Title: A blocked loop
/// The timer is due after 50 ms, but another callback holds the stack for 200.
/// When the timer has run, press w to see who is to blame.
/// Prints: hashed | the timer is late
/// Steps: main/main check/check timers/timers
/// Moral: A delay is the least that a timer waits. Nothing interrupts a callback.

const start = Date.now();
setTimeout(function alarm() {
  console.log('the timer is', Date.now() - start > 150 ? 'late' : 'on time');
}, 50);
setImmediate(function hash() {
  /// The timer falls due meanwhile, and can only wait in its queue.
  while (Date.now() - start < 200);
  console.log('hashed');
});
