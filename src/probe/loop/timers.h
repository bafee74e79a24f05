/* Reports each timer as ready at the first chance after it falls due. */
#ifndef PROBE_LOOP_TIMERS_H
#define PROBE_LOOP_TIMERS_H

#include "probe/loop/recorder.h"

#include <glib.h>

/* Lives inside the runtime's own record of a timer. */
struct timer {
  uint32_t id; /* the waiting or ready occurrence; 0 while there is none */
  uint64_t due_ms;

  GSequenceIter *place; /* NULL unless it is waiting */
  /* Optional: asked when it falls due. False if the timer was cleared or moved unannounced. */
  bool (*confirm)(struct timer *timer);
};

void timers_start(void);

/* Called before the runtime reads the clock for a new timer, unless that is purely its own. */
void timers_prepare(bool is_users);

/* `started_ms` is libuv's time, from which `schedule.delay_ms` counts. Returns the occurrence. */
uint32_t timers_arm(struct timer *timer, struct schedule schedule, uint64_t started_ms);

/* Returns the occurrence, which is about to be run or dropped. */
uint32_t timers_disarm(struct timer *timer);

void timers_report_due(void);

#endif
