/* Observes the phases of any uv_loop_t, with markers that never keep it alive or shorten a poll. */
#ifndef PROBE_PHASES_H
#define PROBE_PHASES_H

#include "trace/event.h"

#include <stdbool.h>
#include <uv.h>

void phases_start(uv_loop_t *loop);
/* Closes the markers, for a loop that is itself about to be closed. */
void phases_close_markers(void);

bool phases_run_timers_last(void);
enum phase phases_current(void);

/* A callback has ended and may have queued things: puts the markers back in front of them. */
void phases_place_markers(void);

/* The loop is about to run a callback that is no microtask. Returns the phase that it is in. */
enum phase phases_before_callback(void);

/* A microtask is about to run. */
void phases_before_microtask(void);

void phases_enter_poll(void);

/* The loop has returned. If `for_good`, the turns that the runtime takes to clean up are ignored.
 */
void phases_enter_exit(bool for_good);
bool phases_have_ended(void);

#endif
