/* A process that stands by while a program runs; session/warden.h says why. Its argument is the
 * family's mark, its standard input is a socket to loopscope, and every signal is blocked.
 *
 * Each byte is a signal's number, and is answered by whether that signal has come here too. If
 * loopscope goes without having killed this process, the family is killed. */
#include "warden/family.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc != 2)
    return EXIT_FAILURE;
  for (unsigned char signal; read(STDIN_FILENO, &signal, 1) == 1;) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, signal);
    unsigned char has_come = sigtimedwait(&wanted, NULL, &(struct timespec){0}) == signal;
    if (write(STDIN_FILENO, &has_come, 1) != 1)
      break;
  }
  family_kill(strtoull(argv[1], NULL, 10));
  return EXIT_SUCCESS;
}
