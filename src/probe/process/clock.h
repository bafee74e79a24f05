/* The program's clock: real time, less the probe's cost and any time held. All values are
 * nanoseconds on the monotonic scale. A thread whose loop is watched has a clock of its own, which
 * it alone changes; any other thread reads the first.
 *
 * The time of day follows it only so far, since logs and tokens must agree with the world. */
#ifndef PROBE_PROCESS_CLOCK_H
#define PROBE_PROCESS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum { NS_PER_US = 1000, NS_PER_MS = 1000000, NS_PER_S = 1000000000 };

/* Gives this thread its own, which starts at the time that it has been reading. */
void clock_start(void);

/* This thread's, for a helper thread to read as its own. */
struct clock *clock_lend(void);
void clock_borrow(struct clock *clock);
/* A time that was read on the first clock, on this thread's. */
int64_t clock_from_first(int64_t ns);

int64_t clock_real(clockid_t id);
/* Never goes back, as seen from any one thread. */
int64_t clock_now(void);

void clock_pause(void);
void clock_resume(void);
bool clock_is_paused(void);

/* While paused: up to `most_ns` of the time since the clock was resumed may have been the cost of
 * reaching the probe, and so is in doubt. */
void clock_suspect(int64_t most_ns);
/* While paused: takes time off the clock. If some of that has been read already, the clock
 * stands still until it is made up. */
void clock_discount(int64_t ns);
/* How far ahead the clock may have run since the last call with a result. 0 if less than `least`.
 */
int64_t clock_take_doubt(int64_t least_ns);

/* While paused: the program has been held for so long, which its wall clock is not to make up. */
void clock_excuse(int64_t ns);

/* While paused: moves the clock forward from its latest reading. */
void clock_skip(int64_t ns);

/* While paused: keeps the clock within the present millisecond until clock_release, or for a
 * second. */
void clock_restrain(void);
void clock_release(void);
bool clock_is_restrained(void);

/* How often the program has read the clock on this thread since the last call. */
unsigned clock_take_readings(void);
/* The first of those readings, or 0. */
int64_t clock_first_reading(void);

/* A deadline on the program's clock `id`, as the kernel, which knows only real time, needs it. */
struct timespec clock_real_deadline(clockid_t id, const struct timespec *deadline);

/* A timed wait of this thread's has run out. */
void clock_note_timeout(void);
/* How often this thread has waited of its own accord. Only differences mean anything. */
long clock_count_sleeps(void);

#endif
