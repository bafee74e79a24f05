/// Title: A timer of 0 ms, in C
/// In C it is plain to see why a callback must wait: nothing can call it until
/// main hands control to the loop with ls_run.
/// View: basic
/// Prints: 1 | 3 | 2
/// Moral: Node does the same: it calls uv_run once your script has returned.

#include <loopscope.h>

static void print(void *text) {
  ls_print("%s", (char *)text);
}

int main(void) {
  ls_print("1");
  ls_set_timeout(print, "2", 0);
  ls_print("3");
  ls_run();
}
