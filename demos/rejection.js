/// Title: An unhandled rejection
/// A rejected promise has until the microtasks run out to be given a handler.
/// One of these two is in time.
/// Prints: caught early | unhandled: late | caught late
/// Steps: main/main promise/main promise/main process/main timers/timers
/// Steps: promise/timers process/timers
/// Moral: Without the first line, the report would have ended the process.

process.on('unhandledRejection', (why) => console.log('unhandled:', why));
process.on('rejectionHandled', () => {});
const report = (why) => console.log('caught', why);
const early = Promise.reject('early');
const late = Promise.reject('late');
queueMicrotask(() => early.catch(report));
/// By the time that a timer runs, Node has made its report.
setTimeout(() => late.catch(report), 10);
