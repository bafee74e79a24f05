/* The probe's life inside the program's process, and what it needs from the runtime it watches. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "trace/channel.h"
#include "trace/event.h"

#include <uv.h>

struct runtime {
  const char *name; /* with its version */
  enum runtime_id id;
  bool has_signal_handlers; /* of the program's, which run at any moment and not from the loop */
  /* Reports what has happened unannounced since the probe last had control. */
  void (*catch_up)(void);
  /* Optional. Then begins and ends the steps that have done so unannounced. */
  void (*follow_steps)(void);
  /* The loop has control, so no callback is running, and is about to leave `phase`. */
  void (*leave_phase)(enum phase phase);
  /* The frame of the user's call into the runtime that is in progress, or 0. */
  uint32_t (*sample_stack)(void);
  /* libuv has put the callback of one of these in the queue of a phase. */
  void (*request_ready)(uv_req_t *request, enum queue queue);
  void (*handle_ready)(uv_handle_t *handle, enum queue queue);
};

/* Claims the channel and restores the environment. False if no loopscope is listening. */
bool probe_connect(void);
/* False if the library was only loaded later, and so stands in for nothing. */
bool probe_is_preloaded(void);
/* Tells loopscope why this program cannot be watched, and ends it before it has done anything. */
_Noreturn void probe_refuse(const char *reason);
void probe_start(const struct runtime *runtime, uv_loop_t *loop);

const struct probe_settings *probe_settings(void);
const struct runtime *probe_runtime(void);

/* True in any thread of the watched process, but not in a fork of it. */
bool probe_is_active(void);

/* Every way into the probe is bracketed by these two, which stop the clock and keep errno. Entering
 * fails on other threads and from within the probe; then there is nothing to leave. */
bool probe_enter(void);
void probe_leave(void);
bool probe_can_enter(void);

/* The runtime is being taken apart. From here on only output is recorded. */
void probe_stop_entering(void);

/* A handler may have interrupted malloc, so the probe must not be entered from one. */
bool probe_is_in_signal_handler(void);

/* probe_enter, and then a report of everything that has become ready meanwhile. */
bool probe_enter_and_catch_up(void);
void probe_catch_up(void);

#endif
