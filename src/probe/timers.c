#include "probe/timers.h"

#include "probe/clock.h"
#include "probe/probe.h"

/* So many readings of the clock between two events mean that the program spins on it. */
enum { READINGS_OF_A_SPIN = 200 };

enum { DOUBT_WORTH_TELLING_NS = 250 * NS_PER_US };

static GSequence *waiting;
static uint64_t earliest_due_ms = UINT64_MAX; /* a lower bound */
static uint32_t armed_count, users_timer_count;
static long known_sleeps;
static bool hasten_next;

void timers_prepare(bool is_users) {
  known_sleeps = clock_count_sleeps();
  const struct probe_settings *settings = probe_settings();
  if (!is_users || ++users_timer_count != settings->nudged_timer)
    return;
  hasten_next = settings->nudge == NUDGE_EARLY;
  if (settings->nudge == NUDGE_LATE)
    clock_restrain();
}

static int compare_due(gconstpointer a, gconstpointer b, gpointer unused) {
  (void)unused;
  const struct timer *first = a;
  const struct timer *second = b;
  if (first->due_ms != second->due_ms)
    return first->due_ms < second->due_ms ? -1 : 1;
  return first->id < second->id ? -1 : 1;
}

void timers_arm(struct timer *timer, struct schedule schedule, uint64_t started_ms) {
  int64_t age_us = clock_now() / NS_PER_US - (int64_t)started_ms * 1000;
  schedule.age_us = (uint32_t)CLAMP(age_us, 0, UINT32_MAX);
  timer->id = record_schedule(schedule);
  armed_count++;
  timer->due_ms = started_ms + schedule.delay_ms;

  if (!waiting)
    waiting = g_sequence_new(NULL);
  timer->place = g_sequence_insert_sorted(waiting, timer, compare_due, NULL);
  earliest_due_ms = MIN(earliest_due_ms, timer->due_ms);
  if (hasten_next) {
    int64_t remaining = (int64_t)timer->due_ms * NS_PER_MS - clock_now();
    clock_skip(MAX(remaining, 0) + NS_PER_MS);
    hasten_next = false;
  }
}

static void stop_waiting(struct timer *timer) {
  if (timer->place)
    g_sequence_remove(timer->place);
  timer->place = NULL;
}

uint32_t timers_disarm(struct timer *timer) {
  stop_waiting(timer);
  uint32_t id = timer->id;
  armed_count -= id != 0 && timer->due_ms != 0;
  timer->id = 0;
  return id;
}

/* A timer that the program waits out on purpose is due by no accident of timing. */
static void note_deliberate_wait(int64_t now) {
  static int64_t last_look;
  bool has_waited = clock_take_readings() >= READINGS_OF_A_SPIN;
  if (now - last_look >= NS_PER_MS) {
    long sleeps = clock_count_sleeps();
    has_waited = has_waited || sleeps > known_sleeps;
    known_sleeps = sleeps;
  }
  last_look = now;
  if (has_waited && armed_count > 0 && recorder_running())
    record_note(NOTE_WAITED, 0, 0, "");
}

/* Doubt about the time matters only while a timer is set. */
static void note_doubt(void) {
  int64_t doubt = clock_take_doubt(armed_count > 0 ? DOUBT_WORTH_TELLING_NS : 0);
  if (doubt > 0 && armed_count > 0)
    record(&(struct event){.type = EVENT_DOUBT, .doubt = {(uint32_t)(doubt / NS_PER_US)}});
}

void timers_report_due(void) {
  note_doubt();
  int64_t now = clock_now();
  note_deliberate_wait(now);
  uint64_t now_ms = (uint64_t)now / NS_PER_MS;
  while (earliest_due_ms <= now_ms) {
    if (g_sequence_is_empty(waiting)) {
      earliest_due_ms = UINT64_MAX;
      return;
    }
    struct timer *timer = g_sequence_get(g_sequence_get_begin_iter(waiting));
    earliest_due_ms = timer->due_ms;
    if (timer->due_ms <= now_ms && (!timer->confirm || timer->confirm(timer))) {
      stop_waiting(timer);
      record_ready(timer->id, QUEUE_TIMERS, 0);
    }
  }
}
