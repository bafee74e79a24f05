#include "probe/node/process_events.h"

#include "probe/loop/markers.h"
#include "probe/loop/phases.h"
#include "probe/node/errors.h"
#include "probe/node/listeners.h"
#include "probe/node/steps.h"

#include <glib.h>

#define MONITOR "uncaughtExceptionMonitor"

enum emitter { EMITTER_PROGRAM, EMITTER_NODE, EMITTER_CALL_OF_EXIT };

/* Called by the program itself, emit is an ordinary call. But the program may also have wrapped it,
 * so what counts is the nearest of Node's frames. */
static enum emitter find_emitter(void) {
  napi_value stack = v8.current_stack(isolate->in_v8, STACK_SAMPLE_DEPTH, V8_STACK_DETAILED);
  int count = v8.frame_count(stack);
  int others = 0;
  for (int i = 1; i < count; i++) { /* the first is the preload's */
    g_autofree char *script =
        js_string(v8.frame_script_name(v8.frame_at(stack, isolate->in_v8, (uint32_t)i)));
    if (g_str_equal(script, "node:internal/process/per_thread"))
      return EMITTER_CALL_OF_EXIT;
    if (g_str_equal(script, "node:internal/process/execution") ||
        g_str_equal(script, "node:internal/main/worker_thread") ||
        g_str_equal(script, "node:internal/process/promises"))
      return EMITTER_NODE;
    if (!g_str_has_prefix(script, "node:"))
      others++;
    else if (!g_str_equal(script, "node:internal/async_hooks"))
      return others == 0 ? EMITTER_NODE : EMITTER_PROGRAM;
  }
  /* Node's C++ emits `exit` and `beforeExit`, between callbacks. */
  const struct step *running = steps_running();
  bool is_between = running->id == 0 || running->kind == KIND_SCRIPT || running->is_open_ended;
  return others == 0 || (count < STACK_SAMPLE_DEPTH && is_between) ? EMITTER_NODE : EMITTER_PROGRAM;
}

static void begin_handlers(const char *name, bool is_wrapped) {
  struct listeners listeners = listeners_of(NULL, name);
  if (listeners.count > 0)
    steps_begin_unannounced((struct step){.kind = KIND_UNQUEUED,
                                          .is_users = listeners.users != 0,
                                          .site = listeners.users,
                                          .is_open_ended = is_wrapped},
                            name);
}

bool process_events_before(const char *name, napi_value argument, napi_value promise) {
  enum emitter emitter = find_emitter();
  if (emitter == EMITTER_PROGRAM)
    return false;
  bool is_exit = g_str_equal(name, "exit");
  bool is_error = g_str_equal(name, MONITOR);
  if (is_exit) {
    isolate->exit_status = (uint32_t)MIN(js_id(argument), UINT32_MAX);
    steps_notice(stack_capture(STACK_SAMPLE_DEPTH, 1));
  }
  /* A wrapper of the user's has begun a step of its own, and has yet to return after the handlers.
   */
  bool is_wrapped = steps_running()->kind == KIND_UNQUEUED && steps_running()->is_open_ended &&
                    emitter == EMITTER_NODE && !is_error;
  if (is_error) {
    errors_report_uncaught(argument);
  } else if (g_str_equal(name, "unhandledRejection")) {
    errors_report_unhandled(argument, promise);
  } else if (is_exit || g_str_equal(name, "beforeExit")) {
    if (!is_wrapped || phases_current() != PHASE_EXIT)
      steps_end(emitter == EMITTER_CALL_OF_EXIT ? END_EXITED : END_RETURNED);
    (is_exit ? markers_withdraw : phases_enter_exit)();
  }
  begin_handlers(name, is_wrapped);
  return true;
}

void process_events_after(const char *name, bool errors_are_captured) {
  if (steps_running()->kind == KIND_UNQUEUED && !steps_running()->is_open_ended)
    steps_end(END_RETURNED);
  if (errors_are_captured && g_str_equal(name, MONITOR))
    steps_begin_unannounced((struct step){.kind = KIND_UNQUEUED, .is_open_ended = true},
                            "uncaughtException");
}
