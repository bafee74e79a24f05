/* The signals that an instruction raises, which can neither wait nor be passed on. */
#ifndef BASE_FAULTS_H
#define BASE_FAULTS_H

#include <signal.h>
#include <stdbool.h>

static inline bool signal_is_fault(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
         signal == SIGTRAP || signal == SIGSYS;
}

#endif
