/// Title: The phases of the loop
/// The loop goes round a ring of phases, each with a queue. Both microtask
/// queues are emptied after every callback. Can you order the eight numbers?
/// View: phases
/// Prints: 8 | 3 | 2 | 1 | 4 | 7 | 6 | 5
/// Steps: main/main nextTick/main promise/main check/check poll/poll
/// Steps: nextTick/poll check/check timers/timers
/// Moral: From poll, the ring reaches check before it reaches timers.

const fs = require('node:fs');
const buffer = Buffer.alloc(4096);
setImmediate(() => console.log(1));
Promise.resolve().then(() => console.log(2));
process.nextTick(() => console.log(3));
/// Reading into a buffer takes several turns, so the immediate is first.
fs.readFile(__filename, { buffer }, () => {
  console.log(4);
  setTimeout(() => console.log(5), 0);
  /// Check comes straight after poll.
  setImmediate(() => console.log(6));
  process.nextTick(() => console.log(7));
});
console.log(8);
