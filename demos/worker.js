/// Title: A worker keeps the loop free
/// The same 200 ms of work as in "A blocked loop", on a thread with a loop of its
/// own. Press c to see that loop, M to follow a message, and T for both at once.
/// View: basic
/// Prints: on time | hashed
/// Moral: Messages queue like I/O, so neither loop interrupts the other.

const { Worker, parentPort } =
  require('worker_threads');
const port = parentPort ??
  new Worker(__filename);
function hash(ms) {
  const t = Date.now() + ms;
  /// Only the worker's own loop is kept from turning.
  while (Date.now() < t);
  port.postMessage('hashed');
}
function show(text) {
  console.log(text);
}
if (parentPort) {
  port.once('message', hash);
} else {
  port.on('message', show);
  port.postMessage(200);
  setTimeout(function alarm() {
    show('on time');
  }, 50);
}
