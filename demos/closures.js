/// Title: Timers in a loop: var and let
/// A callback keeps hold of the variables around it, not of their values. Both
/// loops have ended before any timer runs. What do the timers see then?
/// View: basic
/// Prints: var 2 | var 2 | let 0 | let 1
/// Steps: main/main timers/timers timers/timers timers/timers timers/timers
/// Moral: var makes one variable for the whole loop; let makes one for each round.

for (var i = 0; i < 2; i++) {
  /// There is one i, which both of these callbacks share.
  setTimeout(function a() {
    console.log('var', i);
  }, 100);
}
for (let j = 0; j < 2; j++) {
  /// Each round has a j of its own.
  setTimeout(function b() {
    console.log('let', j);
  }, 200);
}
