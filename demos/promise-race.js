/// Title: Promise.race
/// Promise.race settles as the first of its promises does, which is how a time
/// limit is made. What becomes of the one that loses?
/// View: tasks
/// Prints: won: fast | came: slow
/// Moral: race stops waiting for the loser, but does not stop it.

let a = after(500, 'slow');
let b = after(100, 'fast');
Promise.race([a, b])
  .then(won);
/// Nothing cancels the loser, so its result still comes.
a.then(came);
function won(x) {
  console.log('won:', x);
}
function came(x) {
  console.log('came:', x);
}
function after(ms, x) {
  return new Promise((ok) =>
    setTimeout(ok, ms, x));
}
