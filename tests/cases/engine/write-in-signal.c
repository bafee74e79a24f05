/* The handler interrupts the probe, and malloc. */
#include <loopscope.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { DOTS = 200 };
static volatile sig_atomic_t dots;

static void on_alarm(int number) {
  if (dots < DOTS && write(STDOUT_FILENO, ".", 1) == 1)
    dots++;
}

static void turn(void *data) {
  for (int i = 0; i < 100; i++) {
    void *volatile block = malloc(5000);
    free(block);
  }
  if (dots < DOTS)
    ls_set_immediate(turn, NULL);
  else
    ls_print("done");
}

int main(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  ls_set_immediate(turn, NULL);
  ls_run();
}
