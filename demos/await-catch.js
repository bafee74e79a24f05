/// Title: try and catch around await
/// An async function never throws to its caller: it rejects its promise. await
/// turns that rejection back into a throw. Which line does the catch hear from?
/// View: tasks
/// Prints: so far | got oops
/// Steps: main/main promise/main
/// Moral: A try catches a rejection only where the promise is awaited.

async function fail() {
  throw 'oops';
}
async function run() {
  try {
    /// With no await, this only gives a rejected promise.
    const p = fail();
    console.log('so far');
    await p;
  } catch (e) {
    console.log('got', e);
  }
}
run();
