/// Title: A lost update
/// JavaScript has one thread, and can still lose an update. 30 and 50 are taken
/// from 100, and each withdrawal has an await between its read and its write.
/// View: tasks
/// Prints: 70 | 50
/// Moral: Other code runs at every await. Read shared state after it, not before.

const sleep = (ms) =>
  new Promise((wake) =>
    setTimeout(wake, ms));
let balance = 100;
async function take(sum) {
  /// Both calls read the balance before either has changed it.
  const seen = balance;
  await sleep(sum);
  balance = seen - sum;
  console.log(balance);
}
take(30);
take(50);
