/// Title: A full thread pool
/// File access and hashing share a pool of four threads. Four slow hashes fill
/// it, so a quick stat has to wait for a thread, though the loop is free.
/// View: phases
/// Prints: the loop is free | stat waited for a hash: true
/// Moral: Slow pool work delays all other pool work, but not the loop.

const { pbkdf2 } = require('node:crypto');
const { stat } = require('node:fs');

let hashed = 0;
for (const salt of ['a', 'b', 'c', 'd']) {
  pbkdf2('secret', salt, 100000, 32, 'sha512', () => hashed++);
}
/// The fifth job starts only when one of the four has finished.
stat(__filename, () => {
  setImmediate(() => console.log('stat waited for a hash:', hashed > 0));
});
setImmediate(() => console.log('the loop is free'));
