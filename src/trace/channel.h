/* The pipe from the probe to loopscope: a ring in shared memory.
 *
 * A kernel pipe would need a buffer in front of it, and that buffer would die with a killed program
 * or go stale behind `for (;;);`. The ring also leaves the program no descriptor to close or leak.
 * A writer that finds it full blocks. */
#ifndef TRACE_CHANNEL_H
#define TRACE_CHANNEL_H

#include <limits.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The descriptor of the channel; and the probe's file, for the preload. */
#define CHANNEL_VARIABLE "LOOPSCOPE_CHANNEL"
#define CHANNEL_PROBE_VARIABLE "LOOPSCOPE_PROBE"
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
  atomic_bool has_writer, reader_sleeps, writer_sleeps;
  atomic_bool wants_hold, is_held, awaits_outlets;
};

/* Maps the channel in the file `fd`; `create` sizes and initialises it. NULL and errno on failure.
 */
struct channel *channel_map(int fd, bool create);
void channel_unmap(struct channel *channel);

void channel_write(struct channel *channel, const void *bytes, size_t length);

/* For the writer. Each tells the reader, and waits: until `wants_hold` is withdrawn; and until the
 * reader has taken what bypassed the ring. */
void channel_hold(struct channel *channel);
void channel_await_outlets(struct channel *channel);

/* For the reader. */
void channel_want_hold(struct channel *channel, bool is_wanted);

/* Never blocks. Returns the number of bytes copied. */
size_t channel_read(struct channel *channel, uint8_t bytes[CHANNEL_CAPACITY]);

/* Asks for `filled` to be posted at the next write. False if there is something to read already. */
bool channel_request_wakeup(struct channel *channel);

#endif
