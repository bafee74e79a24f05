#include "probe/process/clock.h"

#include "probe/process/interpose.h"
#include "probe/process/process.h"

#include <glib.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>

enum { RESTRAINT_NS = NS_PER_S, MOST_WALL_LAG_NS = 800 * NS_PER_MS };

struct clock {
  _Atomic int64_t lag;           /* real time less the program's */
  _Atomic int64_t paused_at;     /* real time; 0 while running */
  _Atomic int64_t ceiling;       /* the program's time; 0 unless restrained */
  _Atomic int64_t restraint_end; /* real time */
  _Atomic int64_t excused;
  int64_t unsuspected_since; /* real time */
  int64_t doubt;
};

static _Thread_local struct {
  struct clock *own; /* or NULL */
  int64_t latest_reading, first_reading;
  unsigned readings;
  long waits_run_out;
} thread;

static struct clock *in_use(void) {
  return thread.own ? thread.own : process.first_clock;
}

static int64_t from_timespec(const struct timespec *time) {
  return (int64_t)time->tv_sec * NS_PER_S + time->tv_nsec;
}

static struct timespec to_timespec(int64_t ns) {
  return (struct timespec){.tv_sec = ns / NS_PER_S, .tv_nsec = ns % NS_PER_S};
}

int64_t clock_real(clockid_t id) {
  struct timespec now;
  REAL(clock_gettime)(id, &now);
  return from_timespec(&now);
}

void clock_start(void) {
  struct clock *first = process.first_clock;
  thread.own = g_new0(struct clock, 1);
  if (first) {
    thread.own->lag = first->lag;
    thread.own->excused = first->excused;
    return;
  }
  process.epoch = clock_real(CLOCK_REALTIME) - clock_real(CLOCK_MONOTONIC);
  process.first_clock = thread.own;
}

struct clock *clock_lend(void) {
  return thread.own;
}

void clock_borrow(struct clock *clock) {
  thread.own = clock;
}

int64_t clock_from_first(int64_t ns) {
  return ns + process.first_clock->lag - thread.own->lag;
}

int64_t clock_now(void) {
  const struct clock *clock = in_use();
  if (!clock)
    return clock_real(CLOCK_MONOTONIC);
  int64_t real = clock->paused_at;
  if (real == 0)
    real = clock_real(CLOCK_MONOTONIC);
  int64_t now = real - clock->lag;
  int64_t limit = clock->ceiling;
  if (limit != 0 && real < clock->restraint_end)
    now = MIN(now, limit);
  /* Strictly forward, since some code spins until the clock changes. */
  thread.latest_reading = MAX(now, thread.latest_reading + 1);
  return thread.latest_reading;
}

void clock_pause(void) {
  atomic_store_explicit(&thread.own->paused_at, clock_real(CLOCK_MONOTONIC), memory_order_release);
}

void clock_resume(void) {
  struct clock *clock = thread.own;
  clock->unsuspected_since = clock_real(CLOCK_MONOTONIC);
  int64_t cost = clock->unsuspected_since - clock->paused_at;
  if (clock->ceiling != 0)
    clock->restraint_end += cost;
  atomic_store_explicit(&clock->lag, clock->lag + cost, memory_order_release);
  atomic_store_explicit(&clock->paused_at, 0, memory_order_release);
}

bool clock_is_paused(void) {
  return in_use()->paused_at != 0;
}

void clock_suspect(int64_t most_ns) {
  struct clock *clock = thread.own;
  int64_t suspect = MIN(clock->paused_at - clock->unsuspected_since, most_ns);
  clock->unsuspected_since += suspect;
  clock->doubt += suspect;
}

void clock_discount(int64_t ns) {
  thread.own->lag += ns;
}

int64_t clock_take_doubt(int64_t least_ns) {
  int64_t taken = thread.own->doubt >= least_ns ? thread.own->doubt : 0;
  thread.own->doubt -= taken;
  return taken;
}

void clock_excuse(int64_t ns) {
  thread.own->excused += ns;
}

void clock_skip(int64_t ns) {
  thread.own->lag = thread.own->paused_at - (clock_now() + ns);
}

void clock_restrain(void) {
  thread.own->restraint_end = thread.own->paused_at + RESTRAINT_NS;
  clock_skip(NS_PER_MS - clock_now() % NS_PER_MS);
  thread.own->ceiling = clock_now() + NS_PER_MS / 2;
}

bool clock_is_restrained(void) {
  return in_use()->ceiling != 0;
}

void clock_release(void) {
  clock_skip(0);
  thread.own->ceiling = 0;
}

unsigned clock_take_readings(void) {
  unsigned count = thread.readings;
  thread.readings = 0;
  return count;
}

int64_t clock_first_reading(void) {
  return thread.readings ? thread.first_reading : 0;
}

void clock_note_timeout(void) {
  thread.waits_run_out++;
}

long clock_count_sleeps(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw + thread.waits_run_out;
}

static bool is_wall(clockid_t id) {
  return id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE;
}

static bool is_ours(clockid_t id) {
  return process.first_clock &&
         (is_wall(id) || id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_COARSE);
}

static int64_t on_clock(clockid_t id, int64_t now) {
  return is_wall(id) ? MAX(now + process.epoch,
                           clock_real(CLOCK_REALTIME) - in_use()->excused - MOST_WALL_LAG_NS)
                     : now;
}

struct timespec clock_real_deadline(clockid_t id, const struct timespec *deadline) {
  bool is_valid = deadline->tv_nsec >= 0 && deadline->tv_nsec < NS_PER_S && deadline->tv_sec >= 0;
  if (!is_ours(id) || !is_valid || deadline->tv_sec > INT64_MAX / NS_PER_S / 2)
    return *deadline;
  int64_t remaining = from_timespec(deadline) - on_clock(id, clock_now());
  return to_timespec(MAX(clock_real(id) + remaining, 1));
}

static struct timespec read_for_program(clockid_t id) {
  int64_t now = clock_now();
  if (!clock_is_paused() && thread.readings++ == 0)
    thread.first_reading = now;
  return to_timespec(on_clock(id, now));
}

EXPORTED int clock_gettime(clockid_t id, struct timespec *time) {
  if (!is_ours(id))
    return REAL(clock_gettime)(id, time);
  *time = read_for_program(id);
  return 0;
}

EXPORTED int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  if (!process.first_clock || zone)
    return REAL(gettimeofday)(time, zone);
  struct timespec now = read_for_program(CLOCK_REALTIME);
  *time = (struct timeval){.tv_sec = now.tv_sec, .tv_usec = now.tv_nsec / NS_PER_US};
  return 0;
}

EXPORTED int timespec_get(struct timespec *time, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

EXPORTED time_t time(time_t *copy) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (copy)
    *copy = now.tv_sec;
  return now.tv_sec;
}
