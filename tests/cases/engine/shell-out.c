#include <loopscope.h>
#include <stdlib.h>

static void later(void *data) {
  ls_print("before");
  ls_print("status %d", system("echo child"));
}

int main(void) {
  ls_set_immediate(later, NULL);
  ls_run();
}
