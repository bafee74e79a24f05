/* Into a file, the write overtakes what stdio holds. */
#include <loopscope.h>
#include <stdio.h>
#include <unistd.h>

static void later(void *data) {
  printf("second %d\n", 2);
  if (write(STDOUT_FILENO, "third\n", 6) < 0)
    _exit(1);
}

int main(void) {
  puts("first");
  ls_set_immediate(later, NULL);
  ls_run();
}
