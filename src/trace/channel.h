/* The pipe from the probe to loopscope: a ring in shared memory.
 *
 * A kernel pipe would need a buffer in front of it, and that buffer would die with a killed program
 * or go stale behind `for (;;);`. The ring also leaves the program no descriptor to close or leak.
 * A writer that finds it full blocks. All the threads and processes of a run write to the one ring,
 * under its lock. */
#ifndef TRACE_CHANNEL_H
#define TRACE_CHANNEL_H

#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* The descriptor of the channel; and the probe's file, for the preload. */
#define CHANNEL_VARIABLE "LOOPSCOPE_CHANNEL"
#define CHANNEL_PROBE_VARIABLE "LOOPSCOPE_PROBE"
/* For a process that is not the target itself: a path at which the channel can be opened. */
#define CHANNEL_FOLLOW_VARIABLE "LOOPSCOPE_FOLLOW"
/* Each variable that loopscope sets has a twin with this prefix, by which the probe puts it back.
 * The twin holds "=" and the old value, or nothing if there was none. */
#define CHANNEL_SAVED_PREFIX "LOOPSCOPE_SAVED_"

enum { CHANNEL_CAPACITY = 256 << 10 };

enum nudge { NUDGE_NONE, NUDGE_EARLY, NUDGE_LATE };

struct probe_settings {
  uint32_t line_allowance;
  bool lines_on_demand; /* only once they are needed to tell whose code a callback runs */
  bool takes_values;
  bool skip_waits;
  bool swallow_output; /* record what the program prints in place of writing it */
  bool script_is_argument;
  bool has_dom;
  char included[8 << 10]; /* packages that count as the user's, with a space around each */
  char channel_path[64], preload_option[PATH_MAX]; /* for a child that is a Node */
  struct stat outlets[2]; /* what a child has for the run's output and errors */
  enum nudge nudge;
  uint32_t nudged_timer;           /* which of the user's timers, from 1 */
  char source_directory[PATH_MAX]; /* for C sources that have left the place they were built in */
  char outlet_paths[2][64];        /* for a child's output and errors, if the program's own are not
                                      swallowed */
};

struct channel {
  _Atomic uint64_t written;
  uint8_t ring[CHANNEL_CAPACITY];
  _Atomic uint64_t read; /* far from `written`, so that the two share no cache line */
  sem_t filled, emptied, released, outlets_read;
  struct probe_settings settings;
  char refusal[256]; /* why the probe could not attach */
  pthread_mutex_t lock;
  uint64_t event_start, event_end; /* of the one that is being written; under the lock */
  uint32_t loop_count;             /* likewise */
  int64_t started_us;              /* likewise */
  _Atomic int64_t latest_message_ns;
  int reader; /* loopscope's process */
  /* A process may outlive the run. Its output is then written as usual, and its events dropped. */
  atomic_bool takes_no_output, is_closed;
  atomic_bool has_writer, reader_sleeps, writer_sleeps;
  atomic_bool wants_hold, is_held, awaits_outlets;
};

/* Maps the channel in the file `fd`; `create` sizes and initialises it. NULL and errno on failure.
 */
struct channel *channel_map(int fd, bool create);
void channel_unmap(struct channel *channel);

/* For the writer. It tells the reader, and waits until `wants_hold` is withdrawn. */
void channel_hold(struct channel *channel);

/* For the reader. */
void channel_want_hold(struct channel *channel, bool is_wanted);

void channel_close(struct channel *channel);

/* Never blocks. Returns the number of bytes copied. */
size_t channel_read(struct channel *channel, uint8_t bytes[CHANNEL_CAPACITY]);

/* Asks for `filled` to be posted at the next write. False if there is something to read already. */
bool channel_request_wakeup(struct channel *channel);

#endif
