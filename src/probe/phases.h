/* Observes the phases of any uv_loop_t, with markers that never keep it alive or shorten a poll. */
#ifndef PROBE_PHASES_H
#define PROBE_PHASES_H

#include "trace/event.h"

#include <stdbool.h>
#include <uv.h>

void phases_start(uv_loop_t *loop);

bool phases_run_timers_last(void);
enum phase phases_current(void);

/* A callback has ended and may have queued things: puts the markers back in front of them. */
void phases_place_markers(void);

/* The loop is about to run a callback that is no microtask. Returns the phase that it is in. */
enum phase phases_before_callback(void);

/* Something is about to run that the loop may not have called. When uv_run has returned, Node still
 * waits for V8's background tasks, which may settle a promise, and emits events.
 * `may_follow_timer`: it is of a kind that also runs between timers. */
void phases_notice_return(bool may_follow_timer);

void phases_enter_poll(void);

/* The loop has returned. If `for_good`, the turns that the runtime takes to clean up are ignored.
 */
void phases_enter_exit(bool for_good);
bool phases_have_ended(void);

#endif
