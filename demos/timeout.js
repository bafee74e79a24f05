/// Title: A timer of 0 ms
/// setTimeout never runs its callback now, even with a delay of 0. It leaves
/// the callback with Node, and returns. Which number is printed last? In the
/// viewer, z lets you answer first, in this lesson or any other.
/// View: basic
/// Prints: 1 | 3 | 2
/// Steps: main/main timers/timers
/// Moral: A callback runs only when the stack is empty.

function later() {
  console.log(2);
}

console.log(1);
/// A delay of 0 means "as soon as the loop gets to it".
setTimeout(later, 0);
console.log(3);
