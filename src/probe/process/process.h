/* The state that a process has once, however many loops it runs; and its line to loopscope. */
#ifndef PROBE_PROCESS_PROCESS_H
#define PROBE_PROCESS_PROCESS_H

#include "trace/channel.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each group belongs to the file that it names. */
struct process {
  struct channel *channel;
  const struct probe_settings *settings;
  bool is_target;        /* loopscope has started it itself, as the first loop */
  atomic_bool is_active; /* in any thread once a loop is watched, but not in a fork */

  /* clock.c */
  struct clock *_Atomic first_clock;
  int64_t epoch; /* CLOCK_REALTIME less CLOCK_MONOTONIC */

  /* streams.c */
  struct stream {
    struct stat identity;
    int alias; /* libuv reopens a terminal, and writes to the new descriptor */
  } streams[STDERR_FILENO + 1];

  /* children.c */
  atomic_bool outlets_are_in_use;
  _Atomic int64_t outlets_awaited_at;

  /* hold.c */
  int64_t next_look_for_peers;

  /* loop/watch.c */
  struct watch *_Atomic first_watch;
  GMutex watches_lock;

  /* loop/pool_jobs.c: libuv's own, once they have been found */
  void *_Atomic pool_mutex, *_Atomic pool_queue;

  /* calls/poll.c: those in epoll with a timeout, such as a worker or V8's scheduler */
  atomic_int threads_with_timers;

  /* calls/standard_io.c */
  struct standard_io *standard_io;
};

extern struct process process;

/* Takes the channel and restores the environment. False if no loopscope is listening. */
bool process_connect(void);
/* The same for one that another has started, but it leaves the environment alone. */
bool process_join(const char *channel_path);

/* Whether what it prints is recorded in place of being written. A child's always is: under `record`
 * loopscope passes it on. */
bool process_swallows_output(void);
/* False if the library was only loaded later, and so interposes nothing. */
bool process_has_probe_preloaded(void);
/* Ends the process and, if it is the target, tells loopscope why. */
_Noreturn void process_refuse(const char *reason);

#endif
