#include "probe/loop/phases.h"

#include "probe/loop/recorder.h"
#include "probe/loop/watch.h"

enum { FIRST_VERSION_WITH_TIMERS_LAST = 0x012d00 };

struct phases {
  enum phase current, after_main;
  bool in_pending_after_poll;
  /* Passes that are reported only if they run a callback or the loop goes on beyond them. */
  bool pending_follows_poll, timers_follow_close;
  bool has_run_callback; /* in the current phase */
  bool ended;
};

void phases_start(bool starts_in_poll) {
  watch->phases = g_new0(struct phases, 1);
  watch->phases->after_main = starts_in_poll ? PHASE_POLL : PHASE_TIMERS;
}

bool phases_run_timers_last(void) {
  return uv_version() >= FIRST_VERSION_WITH_TIMERS_LAST;
}

enum phase phases_current(void) {
  return watch->phases->current;
}

bool phases_have_ended(void) {
  return watch->phases->ended;
}

static void report(enum phase phase, bool starts_turn) {
  struct phases *phases = watch->phases;
  watch->adapter->leave_phase(phases->current);
  phases->in_pending_after_poll = phase == PHASE_PENDING && phases->current == PHASE_POLL;
  phases->pending_follows_poll = phases->timers_follow_close = phases->has_run_callback = false;
  phases->current = phase;
  record(
      &(struct event){.type = EVENT_PHASE, .phase = {.phase = phase, .starts_turn = starts_turn}});
}

void phases_advance_to(enum phase target) {
  struct phases *phases = watch->phases;
  enum phase first_of_turn = phases_run_timers_last() ? PHASE_PENDING : PHASE_TIMERS;
  while (phases->current != target || phases->in_pending_after_poll) {
    enum phase next = phases->current >= PHASE_CLOSE ? PHASE_TIMERS : phases->current + 1;
    if (phases->in_pending_after_poll)
      next = PHASE_CHECK;
    bool joins_turn = phases->current == PHASE_MAIN && phases->after_main != next;
    report(joins_turn ? phases->after_main : next, joins_turn || next == first_of_turn);
  }
}

bool phases_note_pending_pass(void) {
  struct phases *phases = watch->phases;
  if (phases->current == PHASE_POLL)
    phases->pending_follows_poll = true;
  return phases->current != PHASE_POLL && !phases->in_pending_after_poll;
}

bool phases_expect_pending_pass(void) {
  return watch->phases->current == PHASE_POLL && !watch->phases->pending_follows_poll;
}

void phases_note_end_of_close(void) {
  watch->phases->timers_follow_close = true;
}

enum phase phases_before_callback(void) {
  struct phases *phases = watch->phases;
  if (phases->ended)
    return phases->current;
  if (phases->pending_follows_poll)
    report(PHASE_PENDING, false);
  else if (phases->current == PHASE_MAIN)
    phases_advance_to(phases->after_main);
  else if (phases->timers_follow_close || phases->current == PHASE_EXIT)
    phases_advance_to(PHASE_TIMERS);
  phases->has_run_callback = true;
  return phases->current;
}

void phases_notice_return(bool may_follow_timer) {
  struct phases *phases = watch->phases;
  bool turn_is_over =
      phases->timers_follow_close ||
      (phases->current == PHASE_TIMERS && !(may_follow_timer && phases->has_run_callback));
  if (turn_is_over && !uv_loop_alive(watch->uv))
    phases_enter_exit();
}

void phases_enter_exit(void) {
  if (watch->phases->current != PHASE_EXIT)
    report(PHASE_EXIT, false);
}

void phases_end(void) {
  phases_enter_exit();
  watch->phases->ended = true;
}
