/// Title: The call stack
/// JavaScript does one thing at a time. Each call goes on top of the stack, and
/// leaves it when it returns. Press PgDn to watch, or ↓ to go line by line.
/// Prints: 1 | 2 | 3
/// Steps: main/main
/// Moral: Nothing was scheduled, so the loop never had to turn.

/// console.log is on the stack while it prints; the script waits for it.
console.log(1);
/// The first call has returned, so the second can start.
console.log(2);
console.log(3);
