#include "session/stop.h"

#include <pthread.h>
#include <signal.h>

void stop_self(int signal) {
  struct sigaction ours;
  sigset_t only;
  sigset_t mask;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
  pthread_sigmask(SIG_UNBLOCK, &only, &mask);
  raise(signal);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  sigaction(signal, &ours, NULL);
}
