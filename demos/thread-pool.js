/// Title: A full thread pool
/// File access and hashing share a pool of four threads. Four slow hashes fill
/// it, so a quick stat has to wait for a thread, though the loop is free.
/// View: basic
/// Prints: loop is free | stat waited: true
/// Moral: Slow pool work delays all other pool work, but not the loop.

const fs = require('fs');
const { pbkdf2 } =
  require('crypto');
let count = 0;
const hash = () => count++;
for (const salt of 'abcd') {
  pbkdf2('key', salt,
    1e5, 32, 'sha512', hash);
}
/// The fifth job starts only when one of the four has finished.
fs.stat('.', function stat() {
  setImmediate(report);
});
setImmediate(function free() {
  console.log('loop is free');
});
function report() {
  console.log('stat waited:',
    count > 0);
}
