/// Title: Returning a promise from then
/// Two chains start together. One returns a promise from its first callback,
/// and falls behind by two jobs that run none of your code.
/// View: tasks
/// Prints: 1 | 2 | 3 | wrapped | 4
/// Steps: main/main promise/main promise/main promise/main promise/main
/// Steps: promise/main promise/main promise/main promise/main
/// Moral: Adopting a promise takes two jobs; returning a plain value takes none.

const { log } = console;
const p = Promise.resolve();
const wrap = () =>
  Promise.resolve('wrapped');
/// The promise of this then must follow the one that wrap returns.
p.then(wrap)
  .then((x) => log(x));
p.then(() => log(1))
  .then(() => log(2))
  .then(() => log(3))
  .then(() => log(4));
