/// Title: What keeps a process alive
/// Node exits when nothing that is referenced is left to wait for. Press a at
/// any step to see what keeps it alive.
/// Prints: timer | exit
/// Steps: main/main timers/timers process/exit
/// Moral: A pending promise keeps nothing alive. Only timers and I/O do.

setTimeout(() => console.log('timer'), 1000);
/// Unreferenced, this would run only if something else kept the loop turning.
setTimeout(() => console.log('never'), 5000).unref();
/// No timer or socket stands behind this promise.
new Promise(() => {}).then(() => console.log('never'));
process.on('exit', () => console.log('exit'));
