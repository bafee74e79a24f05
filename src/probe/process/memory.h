/* Looks before it leaps into memory that is another library's. */
#ifndef PROBE_PROCESS_MEMORY_H
#define PROBE_PROCESS_MEMORY_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Whether a word at this address can be read. It costs a system call: the kernel reads the word as
 * a set of signals before it finds the request itself invalid. */
static inline bool memory_is_readable(const void *word) {
  return word && (uintptr_t)word % sizeof word == 0 &&
         syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof(uint64_t)) < 0 && errno == EINVAL;
}

#endif
