#include "warden/family.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

uint64_t family_swap_mark(uint64_t mark) {
  struct rlimit limit;
  getrlimit(RLIMIT_LOCKS, &limit);
  setrlimit(RLIMIT_LOCKS, &(struct rlimit){mark, limit.rlim_max});
  return limit.rlim_cur;
}

/* Returns a sum of the members, which differs if they do. */
static uint64_t signal_members(uint64_t mark, int signal, pid_t except) {
  uint64_t sum = 0;
  DIR *processes = opendir("/proc");
  for (struct dirent *entry; processes && (entry = readdir(processes)) != NULL;) {
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    struct rlimit limit;
    if (pid > 0 && pid != except && prlimit(pid, RLIMIT_LOCKS, NULL, &limit) == 0 &&
        limit.rlim_cur == mark && kill(pid, signal) == 0)
      sum += (uint64_t)pid;
  }
  if (processes)
    closedir(processes);
  return sum;
}

void family_signal(uint64_t mark, int signal, pid_t except) {
  signal_members(mark, signal, except);
}

/* The dead are listed until they are reaped, so it is done once the list stands still. */
void family_kill(uint64_t mark) {
  for (uint64_t before = 0, now; (now = signal_members(mark, SIGKILL, 0)) != before;)
    before = now;
}
