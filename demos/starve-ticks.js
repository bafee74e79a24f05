/// Title: Starvation by ticks
/// The loop cannot turn until the nextTick queue is empty. What if every tick
/// schedules another? This one gives up after five; it need not have.
/// View: tasks
/// Prints: tick 1 | tick 2 | tick 3 | tick 4 | tick 5 | immediate
/// Steps: main/main nextTick/main nextTick/main nextTick/main nextTick/main
/// Steps: nextTick/main check/check
/// Moral: To give the loop a turn between pieces of work, use setImmediate.

function other() {
  console.log('immediate');
}
/// Ready from the start, and passed over again and again.
setImmediate(other);
let n = 0;
function tick() {
  console.log('tick', ++n);
  if (n === 5) return;
  process.nextTick(tick);
}
process.nextTick(tick);
