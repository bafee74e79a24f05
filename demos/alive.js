/// Title: What keeps a process alive
/// Node exits when nothing that is referenced is left to wait for. Press a at
/// any step to see what keeps it alive.
/// View: basic
/// Prints: timer | exit
/// Steps: main/main timers/timers process/exit
/// Moral: A pending promise keeps nothing alive. Only timers and I/O do.

const { log } = console;
const never = () => log('no');
setTimeout(() =>
  log('timer'), 1000);
/// Unreferenced, this would run only if something else kept the loop turning.
setTimeout(never, 5000)
  .unref();
new Promise(() => {})
  /// No timer or socket stands behind this promise.
  .then(never);
process.on('exit', () =>
  log('exit'));
