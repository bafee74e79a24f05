/// Title: Two timers, in C
/// libuv keeps its timers in the order in which they fall due, and sleeps in
/// poll until the first.
/// View: phases
/// Prints: 1 | 2 | boo | foo
/// Moral: The order of falling due decides, not the order of setting.

#include <loopscope.h>

static void foo(void *data) {
  ls_print("foo");
}

static void boo(void *data) {
  ls_print("boo");
}

int main(void) {
  ls_print("1");
  ls_set_timeout(foo, NULL, 3500);
  ls_set_timeout(boo, NULL, 1000);
  ls_print("2");
  ls_run();
}
