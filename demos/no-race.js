/// Title: Timeout against immediate, from I/O
/// The same two lines, but inside an I/O callback. Now the loop is in poll,
/// and the ring decides.
/// View: phases
/// Prints: immediate | timeout
/// Steps: main/main poll/poll check/check timers/timers
/// Moral: From an I/O callback the immediate is always first.

const fs = require('node:fs');

fs.stat(__filename, () => {
  /// However soon this is due, the timers phase comes after check.
  setTimeout(() => console.log('timeout'), 0);
  setImmediate(() => console.log('immediate'));
});
