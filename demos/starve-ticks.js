/// Title: Starvation by ticks
/// The loop cannot turn until the nextTick queue is empty. What if every tick
/// schedules another? This one gives up after five; it need not have.
/// Prints: tick 1 | tick 2 | tick 3 | tick 4 | tick 5 | immediate
/// Steps: main/main nextTick/main nextTick/main nextTick/main nextTick/main
/// Steps: nextTick/main check/check
/// Moral: To give the loop a turn between pieces of work, use setImmediate.

/// Ready from the start, and passed over again and again.
setImmediate(() => console.log('immediate'));
function again(n) {
  console.log('tick', n);
  if (n < 5) process.nextTick(again, n + 1);
}
process.nextTick(again, 1);
