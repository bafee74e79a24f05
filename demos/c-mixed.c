/// Title: Timers, a loop and a call, in C
/// baz falls due while main sleeps, but main has more to do before it calls
/// ls_run.
/// View: basic
/// Prints: 1 | A | B | 2 | baz | boo | foo
/// Moral: All of main runs before any callback.

#include <loopscope.h>
#include <unistd.h>

static void foo(void *data) {
  ls_print("foo");
}

static void boo(void *data) {
  ls_print("boo");
}

static void baz(void *data) {
  ls_print("baz");
}

static void two(void) {
  ls_print("2");
}

int main(void) {
  ls_print("1");
  ls_set_timeout(foo, NULL, 6500);
  ls_set_timeout(boo, NULL, 2500);
  ls_set_timeout(baz, NULL, 0);
  usleep(5000);
  for (int letter = 'A'; letter <= 'B'; letter++)
    ls_print("%c", letter);
  two();
  ls_run();
}
