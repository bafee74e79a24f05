#include <loopscope.h>
#include <signal.h>
#include <stdio.h>

static void innermost(void) {
  printf("with printf\n");
}

static void nested(void *data) {
  (void)data;
  innermost();
}

static void crash(void *data) {
  (void)data;
  raise(SIGSEGV);
}

int main(void) {
  ls_next_tick(nested, NULL);
  ls_clear(ls_set_timeout(nested, NULL, 1));
  ls_set_immediate(crash, NULL);
  ls_run();
}
