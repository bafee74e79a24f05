/// Title: The call stack, in C
/// The first lesson again, on loopscope's own engine: a small event loop in C.
/// main schedules nothing, so ls_run has nothing to do.
/// Prints: 1 | 2 | 3
/// Moral: A loop with nothing to wait for returns at once.

#include <loopscope.h>

int main(void) {
  ls_print("1");
  ls_print("2");
  ls_print("3");
  ls_run();
}
