#include "probe/loop/timers.h"

#include "probe/loop/nudger.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"

/* So many readings of the clock between two events mean that the program spins on it. */
enum { READINGS_OF_A_SPIN = 200 };

enum {
  DOUBT_WORTH_TELLING_NS = 250 * NS_PER_US,
  TOO_SHORT_TO_SLEEP_NS = 50 * NS_PER_US, /* the kernel's slack for a timed wait */
};

struct timers {
  GSequence *waiting;
  uint64_t earliest_due_ms; /* a lower bound */
  uint32_t armed_count;
  long known_sleeps;
  int64_t sleeps_counted_at, last_look;
};

void timers_start(void) {
  watch->timers = g_new(struct timers, 1);
  *watch->timers = (struct timers){.waiting = g_sequence_new(NULL), .earliest_due_ms = UINT64_MAX};
}

/* Counting takes a system call, so it is done only if `interval` has passed since `since`. */
static bool has_slept(int64_t now, int64_t since, int64_t interval) {
  struct timers *timers = watch->timers;
  if (now - since < interval)
    return false;
  long before = timers->known_sleeps;
  timers->known_sleeps = clock_count_sleeps();
  timers->sleeps_counted_at = now;
  return timers->known_sleeps > before;
}

void timers_prepare(bool is_users) {
  /* What came before the timer is no wait for it. */
  has_slept(clock_now(), watch->timers->sleeps_counted_at, TOO_SHORT_TO_SLEEP_NS);
  if (is_users)
    nudger_before_timer();
}

static int compare_due(gconstpointer a, gconstpointer b, gpointer unused) {
  (void)unused;
  const struct timer *first = a;
  const struct timer *second = b;
  if (first->due_ms != second->due_ms)
    return first->due_ms < second->due_ms ? -1 : 1;
  return first->id < second->id ? -1 : 1;
}

uint32_t timers_arm(struct timer *timer, struct schedule schedule, uint64_t started_ms) {
  struct timers *timers = watch->timers;
  int64_t age_us = clock_now() / NS_PER_US - (int64_t)started_ms * 1000;
  schedule.age_us = (uint32_t)CLAMP(age_us, 0, UINT32_MAX);
  timer->id = record_schedule(schedule);
  timers->armed_count++;
  timer->due_ms = started_ms + schedule.delay_ms;
  timer->place = g_sequence_insert_sorted(timers->waiting, timer, compare_due, NULL);
  timers->earliest_due_ms = MIN(timers->earliest_due_ms, timer->due_ms);
  nudger_after_timer(timer->due_ms);
  return timer->id;
}

static void stop_waiting(struct timer *timer) {
  if (timer->place)
    g_sequence_remove(timer->place);
  timer->place = NULL;
}

uint32_t timers_disarm(struct timer *timer) {
  stop_waiting(timer);
  uint32_t id = timer->id;
  watch->timers->armed_count -= id != 0;
  timer->id = 0;
  return id;
}

/* A timer that the program waits out on purpose is due by no accident of timing. */
static void note_deliberate_wait(int64_t now) {
  struct timers *timers = watch->timers;
  bool has_waited = clock_take_readings() >= READINGS_OF_A_SPIN;
  has_waited = has_slept(now, timers->last_look, NS_PER_MS) || has_waited;
  timers->last_look = now;
  if (has_waited && timers->armed_count > 0 && recorder_running())
    record_note(NOTE_WAITED, 0, 0, "");
}

/* Doubt about the time matters only while a timer is set. */
static void note_doubt(void) {
  int64_t doubt = clock_take_doubt(watch->timers->armed_count > 0 ? DOUBT_WORTH_TELLING_NS : 0);
  if (doubt > 0 && watch->timers->armed_count > 0)
    record(&(struct event){.type = EVENT_DOUBT, .doubt = {(uint32_t)(doubt / NS_PER_US)}});
}

void timers_report_due(void) {
  struct timers *timers = watch->timers;
  note_doubt();
  int64_t now = clock_now();
  note_deliberate_wait(now);
  uint64_t now_ms = (uint64_t)now / NS_PER_MS;
  while (timers->earliest_due_ms <= now_ms) {
    if (g_sequence_is_empty(timers->waiting)) {
      timers->earliest_due_ms = UINT64_MAX;
      return;
    }
    struct timer *timer = g_sequence_get(g_sequence_get_begin_iter(timers->waiting));
    timers->earliest_due_ms = timer->due_ms;
    if (timer->due_ms <= now_ms && (!timer->confirm || timer->confirm(timer))) {
      stop_waiting(timer);
      record_ready(timer->id, QUEUE_TIMERS, 0);
    }
  }
}
