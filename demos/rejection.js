/// Title: An unhandled rejection
/// A rejected promise has until the microtasks run out to be given a handler.
/// One of these two is in time.
/// View: tasks
/// Prints: caught A | unhandled B | caught B
/// Steps: main/main promise/main promise/main process/main timers/timers
/// Steps: promise/timers process/timers
/// Moral: With no listener for it, an unhandled rejection ends the process.

const { log } = console;
process
  .on('unhandledRejection',
    (e) => log('unhandled', e))
  .on('rejectionHandled',
    () => {});
const report = (e) =>
  log('caught', e);
const a = Promise.reject('A');
const b = Promise.reject('B');
queueMicrotask(() =>
  a.catch(report));
/// By the time that a timer runs, Node has made its report.
setTimeout(() =>
  b.catch(report), 10);
