/// Title: Timeout against immediate: a race
/// A 0 ms timer is really a 1 ms timer. If that millisecond has passed when the
/// loop first looks, the timer runs first; if not, the immediate does.
/// View: phases
/// Prints: timeout | immediate
/// Prints: immediate | timeout
/// Moral: From the main script, either order is right. Never rely on one.

setTimeout(() => console.log('timeout'), 0);
setImmediate(() => console.log('immediate'));
