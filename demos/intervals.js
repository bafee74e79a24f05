/// Title: Intervals
/// An interval is a timer that Node sets again after each run, until it is
/// cleared. It is in the queue at most once.
/// View: basic
/// Prints: beat 1 | beat 2 | beat 3
/// Steps: main/main timers/timers timers/timers timers/timers
/// Moral: An interval that is never cleared keeps the process alive for ever.

let n = 0;
function beat() {
  n++;
  console.log('beat', n);
  if (n === 3) {
    /// Once it is cleared from inside, it is simply not set again.
    clearInterval(id);
  }
}
const id =
  setInterval(beat, 500);
