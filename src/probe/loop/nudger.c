#include "probe/loop/nudger.h"

#include "probe/loop/phases.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"

struct nudger {
  uint32_t users_timers;
  bool hastens_next;
};

void nudger_start(void) {
  watch->nudger = g_new0(struct nudger, 1);
}

void nudger_before_timer(void) {
  if (++watch->nudger->users_timers != process.settings->nudged_timer || !watch_is_first())
    return;
  watch->nudger->hastens_next = process.settings->nudge == NUDGE_EARLY;
  if (process.settings->nudge == NUDGE_LATE)
    clock_restrain();
}

void nudger_after_timer(uint64_t due_ms) {
  if (!watch->nudger->hastens_next)
    return;
  int64_t remaining = (int64_t)due_ms * NS_PER_MS - clock_now();
  clock_skip(MAX(remaining, 0) + NS_PER_MS);
  watch->nudger->hastens_next = false;
}

void nudger_note_users_step(void) {
  if (clock_is_restrained() && phases_current() >= PHASE_POLL)
    clock_release();
}

void nudger_note_sleep(void) {
  if (clock_is_restrained() && watch->uv->active_reqs.count == 0)
    clock_release();
}
