#include "probe/clock.h"

#include "probe/interpose.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>

enum { RESTRAINT_NS = NS_PER_S, LONGEST_DOUBT_NS = 100 * NS_PER_MS };

static atomic_bool started;
static int64_t epoch;                 /* CLOCK_REALTIME less CLOCK_MONOTONIC */
static _Atomic int64_t lag;           /* real time less the program's */
static _Atomic int64_t paused_at;     /* real time; 0 while running */
static _Atomic int64_t ceiling;       /* the program's time; 0 unless restrained */
static _Atomic int64_t restraint_end; /* real time */
static clockid_t main_processor_clock;
static _Atomic int64_t doubt_since, processor_time_then; /* 0 while there is no doubt */
static _Thread_local int64_t latest_reading;
static _Thread_local unsigned readings;
static _Thread_local long waits_run_out;
static _Thread_local int64_t first_reading;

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
  epoch = clock_real(CLOCK_REALTIME) - clock_real(CLOCK_MONOTONIC);
  pthread_getcpuclockid(pthread_self(), &main_processor_clock);
  started = true;
}

int64_t clock_now(void) {
  int64_t real = paused_at;
  if (real == 0)
    real = clock_real(CLOCK_MONOTONIC);
  int64_t now = real - lag;
  int64_t limit = ceiling;
  if (limit != 0 && real < restraint_end)
    now = MIN(now, limit);
  /* Strictly forward, since some code spins until the clock changes. */
  latest_reading = MAX(now, latest_reading + 1);
  return latest_reading;
}

void clock_pause(void) {
  atomic_store_explicit(&paused_at, clock_real(CLOCK_MONOTONIC), memory_order_release);
}

void clock_resume(void) {
  int64_t cost = clock_real(CLOCK_MONOTONIC) - paused_at;
  if (ceiling != 0)
    restraint_end += cost;
  atomic_store_explicit(&lag, lag + cost, memory_order_release);
  atomic_store_explicit(&paused_at, 0, memory_order_release);
}

bool clock_is_paused(void) {
  return paused_at != 0;
}

int64_t clock_paused_at(void) {
  return paused_at - lag;
}

void clock_discount(int64_t ns) {
  lag += ns;
}

void clock_skip(int64_t ns) {
  lag = paused_at - (clock_now() + ns);
}

void clock_set_doubt(bool is_doubtful) {
  if (is_doubtful)
    processor_time_then = clock_real(main_processor_clock);
  doubt_since = is_doubtful ? clock_paused_at() : 0;
}

/* Time for which the main thread has not run is either a wait of its own, which will count, or the
 * doing of a busy machine, which will not. It is left out until it is too long for the latter. */
int64_t clock_now_for_certain(void) {
  int64_t since = doubt_since;
  int64_t paused = paused_at;
  int64_t now = (paused ? paused : clock_real(CLOCK_MONOTONIC)) - lag;
  if (since == 0 || now - since > LONGEST_DOUBT_NS)
    return now;
  return MIN(now, since + clock_real(main_processor_clock) - processor_time_then);
}

void clock_restrain(void) {
  restraint_end = paused_at + RESTRAINT_NS;
  clock_skip(NS_PER_MS - clock_now() % NS_PER_MS);
  ceiling = clock_now() + NS_PER_MS / 2;
}

bool clock_is_restrained(void) {
  return ceiling != 0;
}

void clock_release(void) {
  clock_skip(0);
  ceiling = 0;
}

unsigned clock_take_readings(void) {
  unsigned count = readings;
  readings = 0;
  return count;
}

int64_t clock_first_reading(void) {
  return readings ? first_reading : 0;
}

long clock_count_sleeps(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw + waits_run_out;
}

static int64_t read_for_program(void) {
  int64_t now = clock_now();
  if (paused_at == 0 && readings++ == 0)
    first_reading = now;
  return now;
}

EXPORTED int clock_gettime(clockid_t id, struct timespec *time) {
  bool is_wall = id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE;
  if (!started || !(is_wall || id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_COARSE))
    return REAL(clock_gettime)(id, time);
  *time = to_timespec(read_for_program() + (is_wall ? epoch : 0));
  return 0;
}

EXPORTED int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  if (!started || zone)
    return REAL(gettimeofday)(time, zone);
  struct timespec now = to_timespec(read_for_program() + epoch);
  *time = (struct timeval){.tv_sec = now.tv_sec, .tv_usec = now.tv_nsec / NS_PER_US};
  return 0;
}

/* The kernel knows only real time, and a deadline was reckoned on the program's clock. */
static struct timespec real_deadline(const struct timespec *deadline) {
  if (!started || deadline->tv_sec > INT64_MAX / NS_PER_S / 2)
    return *deadline;
  int64_t real = from_timespec(deadline) + clock_real(CLOCK_MONOTONIC) - clock_now();
  return to_timespec(MAX(real, 0));
}

EXPORTED int pthread_cond_timedwait(pthread_cond_t *restrict condition,
                                    pthread_mutex_t *restrict mutex,
                                    const struct timespec *restrict deadline) {
  struct timespec real_time = real_deadline(deadline);
  int status = REAL(pthread_cond_timedwait)(condition, mutex, &real_time);
  /* On a busy machine a short wait can run out without the thread ever going to sleep. */
  waits_run_out += status == ETIMEDOUT;
  return status;
}

EXPORTED int pthread_cond_clockwait(pthread_cond_t *restrict condition,
                                    pthread_mutex_t *restrict mutex, clockid_t id,
                                    const struct timespec *restrict deadline) {
  struct timespec real_time = real_deadline(deadline);
  return REAL(pthread_cond_clockwait)(condition, mutex, id, &real_time);
}

EXPORTED int sem_timedwait(sem_t *restrict semaphore, const struct timespec *restrict deadline) {
  struct timespec real_time = real_deadline(deadline);
  return REAL(sem_timedwait)(semaphore, &real_time);
}
