/* Which phase the loop is in. markers.c and calls/poll.c bring the evidence. */
#ifndef PROBE_LOOP_PHASES_H
#define PROBE_LOOP_PHASES_H

#include "trace/event.h"

/* A worker's script is called from its loop's first poll. */
void phases_start(bool starts_in_poll);

bool phases_run_timers_last(void);
enum phase phases_current(void);
bool phases_have_ended(void);

/* Reports `target` and the empty phases on the way to it. */
void phases_advance_to(enum phase target);

/* libuv has begun to run its pending queue. False if that is the pass that follows poll, which is
 * reported only if it runs a callback. */
bool phases_note_pending_pass(void);
/* Poll is under way, and that pass has yet to begin. */
bool phases_expect_pending_pass(void);
/* The close phase is over, but the loop may stop before it looks at its timers. */
void phases_note_end_of_close(void);

/* The loop is about to run a callback that is no microtask. Returns the phase that it is in. */
enum phase phases_before_callback(void);

/* Something is about to run that the loop may not have called. When uv_run has returned, Node still
 * waits for V8's background tasks, which may settle a promise, and emits events.
 * `may_follow_timer`: it is of a kind that also runs between timers. */
void phases_notice_return(bool may_follow_timer);

/* The loop has returned, though it may be started again. */
void phases_enter_exit(void);
/* It has returned for good: the turns that the runtime takes to clean up are ignored. */
void phases_end(void);

#endif
