/// Title: The call stack
/// JavaScript does one thing at a time. Each call goes on top of the stack, and
/// leaves it when it returns. In the viewer, Enter shows what happens next,
/// and Backspace goes back.
/// View: basic
/// Prints: 1 | 2 | 3
/// Steps: main/main
/// Moral: Only the call on top of the stack runs. Those beneath it wait.

function double(n) {
  /// The result goes back to the call beneath this one.
  return n * 2;
}
function count(n) {
  console.log(n);
  console.log(double(n));
}
/// The script is on the stack too, at the bottom, as main.
count(1);
console.log(3);
