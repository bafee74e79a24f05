/// Title: The same, in an ES module
/// It is often said that nextTick always beats promises. But a module's body
/// runs inside a promise job, so that queue is already being emptied.
/// View: phases
/// Prints: script | then | microtask | tick
/// Moral: The same lines give another order in a .mjs file.

Promise.resolve().then(() => console.log('then'));
queueMicrotask(() => console.log('microtask'));
/// The tick waits until the promise queue has run out.
process.nextTick(() => console.log('tick'));
console.log('script');
await null; // without an await, the newest Nodes run a module as a script
