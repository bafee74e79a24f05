/// Title: Microtasks between timers
/// It is often said that microtasks run after each phase. Here two timers are
/// due in the same phase, and each schedules a microtask.
/// Prints: timer A | job A | timer B | job B
/// Steps: main/main timers/timers promise/timers timers/timers promise/timers
/// Moral: Microtasks run after each callback, not after each phase.

function ring(name) {
  console.log('timer', name);
  /// This job runs before the next timer does.
  queueMicrotask(() => console.log('job', name));
}
setTimeout(ring, 10, 'A');
setTimeout(ring, 10, 'B');
