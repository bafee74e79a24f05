/// Title: A promise's executor
/// A promise stands for a result that may come later. The function that you give
/// to new Promise is its executor. Does that run later too? And the one that you
/// give to then?
/// View: basic
/// Prints: 1 | 2 | 3 | 4
/// Steps: main/main promise/main
/// Moral: The executor runs at once. A callback of then never does.

function go(resolve) {
  console.log(1);
  /// resolve settles the promise. It does not end the executor.
  resolve(4);
  console.log(2);
}
function show(value) {
  console.log(value);
}
const p = new Promise(go);
/// Even on a promise that has its value, the callback goes through a queue.
p.then(show);
console.log(3);
