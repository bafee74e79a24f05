/// Title: Microtasks go first, in C
/// libuv knows nothing of microtasks. The engine, like Node, keeps two lists of
/// its own, and empties them after every callback.
/// View: tasks
/// Prints: 1 | 2 | boo | foo
/// Moral: Microtasks are no phase of the loop.

#include <loopscope.h>
#include <unistd.h>

static void foo(void *data) {
  ls_print("foo");
}

static void boo(void *data) {
  ls_print("boo");
}

int main(void) {
  ls_print("1");
  ls_set_timeout(foo, NULL, 0);
  usleep(5000);
  ls_queue_job(boo, NULL);
  ls_print("2");
  ls_run();
}
