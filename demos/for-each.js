/// Title: forEach does not await
/// The author wants to save each item, and then to say so. But forEach only calls
/// its callback, and drops the promise that comes back. When is "done" printed?
/// View: tasks
/// Prints: done | saved 100 | saved 200
/// Moral: Use for…of with await, or await Promise.all over a map.

const sleep = (ms) =>
  new Promise((wake) =>
    setTimeout(wake, ms));
async function save(ms) {
  /// This suspends save, and nothing else: forEach goes on to the next item.
  await sleep(ms);
  console.log('saved', ms);
}
[200, 100].forEach(save);
/// Nothing has been saved yet.
console.log('done');
