#include "probe/process/children.h"

#include "probe/follow/exec.h"
#include "probe/process/clock.h"
#include "probe/process/interpose.h"
#include "probe/process/process.h"
#include "probe/process/sender.h"
#include "probe/process/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

bool children_exist(void) {
  siginfo_t child;
  return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void children_note_use_of_outlets(void) {
  process.outlets_are_in_use = true;
}

bool children_may_have_written(void) {
  return process.outlets_are_in_use;
}

void children_await_output(void) {
  if (!process.outlets_are_in_use || !atomic_exchange(&process.outlets_are_in_use, false))
    return;
  if (children_exist())
    children_note_use_of_outlets();
  sender_await_outlets(process.channel);
}

void children_await_output_now_and_then(void) {
  if (!process.outlets_are_in_use ||
      clock_real(CLOCK_MONOTONIC) - process.outlets_awaited_at < NS_PER_MS)
    return;
  children_await_output();
  process.outlets_awaited_at = clock_real(CLOCK_MONOTONIC);
}

/* -1 if the stream is an outlet already, as it is except under `record`. */
static int open_outlet(int stream) {
  const char *path = process.settings->outlet_paths[stream - STDOUT_FILENO];
  /* Opening a pipe that nobody reads any more must not wait. */
  int fd = *path ? open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (fd >= 0)
    fcntl(fd, F_SETFL, 0);
  return fd;
}

ssize_t children_write_as_one(int stream, int fd, const struct iovec *parts, int count) {
  int outlet = open_outlet(stream);
  /* Not REAL(writev), whose first use allocates. */
  ssize_t length = syscall(SYS_writev, outlet >= 0 ? outlet : fd, parts, count);
  if (outlet >= 0)
    close(outlet);
  children_note_use_of_outlets();
  return length;
}

/* Leads the standard descriptors that are loopscope's to the outlets instead. */
static void divert(void) {
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
    int stream = streams_find(fd);
    int outlet = stream ? open_outlet(stream) : -1;
    if (outlet >= 0) {
      int flags = fcntl(fd, F_GETFD);
      dup2(outlet, fd);
      fcntl(fd, F_SETFD, flags);
      close(outlet);
    }
  }
}

void children_start(void) {
  pthread_atfork(NULL, children_note_use_of_outlets, divert);
  if (!process.is_target) /* what its launchers have written comes first */
    sender_await_outlets(process.channel);
}

/* The other ways to start a child call no handler of a fork, so for their duration the program's
 * own descriptors are diverted. */
struct originals {
  int fds[STDERR_FILENO + 1];
};

static struct originals divert_for_a_while(void) {
  struct originals originals = {{-1, -1, -1}};
  if (!process.is_active || process_swallows_output())
    return originals;
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    originals.fds[fd] = streams_find(fd) ? fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
  divert();
  return originals;
}

static void restore(const struct originals *originals) {
  int saved_errno = errno;
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
    if (originals->fds[fd] >= 0) {
      dup2(originals->fds[fd], fd);
      close(originals->fds[fd]);
    }
  }
  children_note_use_of_outlets();
  errno = saved_errno;
}

#define DIVERTED                                                                                   \
  __attribute__((cleanup(restore), unused)) struct originals kept = divert_for_a_while()

EXPORTED int system(const char *command) {
  DIVERTED;
  return REAL(system)(command);
}

EXPORTED FILE *popen(const char *command, const char *mode) {
  DIVERTED;
  return REAL(popen)(command, mode);
}

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const arguments[],
                         char *const environment[]) {
  DIVERTED;
  return exec_spawn(REAL(posix_spawn), false, pid, path, actions, attributes, arguments,
                    environment);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const arguments[],
                          char *const environment[]) {
  DIVERTED;
  return exec_spawn(REAL(posix_spawnp), true, pid, name, actions, attributes, arguments,
                    environment);
}
