/// Title: The call stack, in C
/// The first lesson again, on loopscope's own engine: a small event loop in C.
/// main schedules nothing, so ls_run has nothing to do.
/// View: basic
/// Prints: 1 | 2 | 3
/// Moral: A loop with nothing to wait for returns at once.

#include <loopscope.h>

static int twice(int n) {
  return n * 2;
}

static void count(int n) {
  ls_print("%d", n);
  ls_print("%d", twice(n));
}

int main(void) {
  count(1);
  ls_print("3");
  ls_run();
}
