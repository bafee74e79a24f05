/// Title: catch and finally
/// A rejection travels down a chain, past every then, until a catch takes it.
/// What the catch returns puts the chain back on its way. finally runs either way.
/// View: tasks
/// Prints: caught no | tidy | then plan B
/// Moral: catch turns a rejection into a value. finally hands on what it is given.

Promise.reject('no')
  /// This link has no callback for a rejection, so it hands that on.
  .then(show)
  .catch(rescue)
  /// finally gives its callback no value, and drops what that returns.
  .finally(tidy)
  .then(show);
function show(x) {
  console.log('then', x);
}
function rescue(e) {
  console.log('caught', e);
  return 'plan B';
}
function tidy() {
  console.log('tidy');
}
