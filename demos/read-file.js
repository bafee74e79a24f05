/// Title: readFile's four trips
/// readFile opens, measures, reads and closes: four trips to the thread pool,
/// each reported in a poll of its own. Press i to see Node's own steps.
/// View: phases
/// Prints: turn 1 | turn 2 | turn 3 | read
/// Steps: main/main check/check check/check check/check poll/poll
/// Moral: However fast the disk, the callback cannot come before the fourth turn.

const fs = require('node:fs');

/// Node 26 reads a small file in one trip, unless it is given a buffer.
fs.readFile(__filename, { buffer: Buffer.alloc(4096) }, () => console.log('read'));
function turn(n) {
  console.log('turn', n);
  /// An immediate that is set during check runs in the next turn.
  if (n < 3) setImmediate(turn, n + 1);
}
setImmediate(turn, 1);
