/* The program's clock: real time, less the probe's cost and any time held. All values are
 * nanoseconds on the monotonic scale. Only the main thread changes the clock. */
#ifndef PROBE_CLOCK_H
#define PROBE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum { NS_PER_US = 1000, NS_PER_MS = 1000000, NS_PER_S = 1000000000 };

void clock_start(void);

int64_t clock_real(clockid_t id);
/* Never goes back, as seen from any one thread. */
int64_t clock_now(void);

void clock_pause(void);
void clock_resume(void);
bool clock_is_paused(void);
/* While paused: the time as discounted, which may be behind what clock_now has given. */
int64_t clock_paused_at(void);

/* While paused: takes time off the clock. If some of that has been read already, the clock stands
 * still until it is made up. */
void clock_discount(int64_t ns);
/* While paused: moves the clock forward from its latest reading. */
void clock_skip(int64_t ns);

/* While paused: says whether the time from here on may yet be discounted, as between line steps. */
void clock_set_doubt(bool is_doubtful);
/* For other threads: the time, leaving out what is likely to be discounted. It may go back. */
int64_t clock_now_for_certain(void);

/* While paused: keeps the clock within the present millisecond until clock_release, or for a
 * second. */
void clock_restrain(void);
void clock_release(void);
bool clock_is_restrained(void);

/* How often the program has read the clock on this thread since the last call. */
unsigned clock_take_readings(void);
/* The first of those readings, or 0. */
int64_t clock_first_reading(void);

/* How often this thread has waited of its own accord. Only differences mean anything. */
long clock_count_sleeps(void);

#endif
