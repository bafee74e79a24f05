#include <loopscope.h>
#include <stdio.h>

static void later(void *data) {
  fprintf(stderr, "logged\n");
  puts("ok");
}

int main(void) {
  if (!freopen("/dev/null", "w", stderr))
    return 3;
  ls_set_timeout(later, NULL, 0);
  ls_run();
}
