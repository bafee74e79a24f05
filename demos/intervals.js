/// Title: Intervals
/// An interval is a timer that Node sets again after each run, until it is
/// cleared. It is in the queue at most once.
/// Prints: beat 1 | beat 2 | beat 3
/// Steps: main/main timers/timers timers/timers timers/timers
/// Moral: An interval that is never cleared keeps the process alive for ever.

let count = 0;
const interval = setInterval(function beat() {
  console.log('beat', ++count);
  /// Once it is cleared from inside, it is simply not set again.
  if (count === 3) clearInterval(interval);
}, 500);
