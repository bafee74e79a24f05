/// Title: A tick inside a promise job
/// Once Node has begun on the promise queue it runs that to the end, new jobs
/// included. Where does a tick that a job schedules come in?
/// View: phases
/// Prints: first | second | third | tick
/// Steps: main/main promise/main promise/main promise/main nextTick/main
/// Moral: The two queues take turns, and each is emptied when it has its turn.

Promise.resolve().then(() => {
  console.log('first');
  /// Scheduled before 'third', yet it runs after.
  process.nextTick(() => console.log('tick'));
  queueMicrotask(() => console.log('third'));
});
queueMicrotask(() => console.log('second'));
