/// Title: Microtasks between timers
/// It is often said that microtasks run after each phase. Here two timers are
/// due in the same phase, and each schedules a microtask.
/// View: phases
/// Prints: timer A | job A | timer B | job B
/// Steps: main/main timers/timers promise/timers timers/timers promise/timers
/// Moral: Microtasks run after each callback, not after each phase.

function ring(name) {
  console.log('timer', name);
  /// This job runs as soon as its timer has returned.
  queueMicrotask(() => console.log('job', name));
}
setTimeout(ring, 1, 'A');
setTimeout(ring, 1, 'B');
/// After 5 ms of this, both are due before the loop first looks.
work(5);
function work(ms) {
  const t = Date.now() + ms;
  while (Date.now() < t);
}
