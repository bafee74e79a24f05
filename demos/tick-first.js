/// Title: nextTick against promises
/// Node has two microtask queues. After a script or a callback it empties the
/// nextTick queue first, and then the promise queue.
/// View: phases
/// Prints: script | tick | then | microtask
/// Steps: main/main nextTick/main promise/main promise/main
/// Moral: In CommonJS, ticks come first. The next lesson runs this as a module.

Promise.resolve().then(() => console.log('then'));
/// queueMicrotask uses the same queue as promises.
queueMicrotask(() => console.log('microtask'));
/// Scheduled last, but in the queue that is emptied first.
process.nextTick(() => console.log('tick'));
console.log('script');
