/// Title: Returning a promise from then
/// Two chains start together. One returns a promise from its first callback,
/// and falls behind by two jobs that run none of your code.
/// Prints: 1 | 2 | 3 | wrapped | 4
/// Steps: main/main promise/main promise/main promise/main promise/main
/// Steps: promise/main promise/main promise/main promise/main
/// Moral: Adopting a promise takes two jobs; returning a plain value takes none.

Promise.resolve()
  /// The outer promise must now follow the one that is returned.
  .then(() => Promise.resolve('wrapped'))
  .then((value) => console.log(value));
Promise.resolve()
  .then(() => console.log(1))
  .then(() => console.log(2))
  .then(() => console.log(3))
  .then(() => console.log(4));
