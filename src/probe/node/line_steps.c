#include "probe/node/line_steps.h"

#include "probe/loop/allowance.h"
#include "probe/loop/gate.h"
#include "probe/loop/running.h"
#include "probe/node/activations.h"
#include "probe/node/breakpoints.h"
#include "probe/node/steps.h"
#include "probe/process/clock.h"

/* With a debugger V8 compiles again what it would have had cached, before the probe has control. */
enum { MOST_FOR_COMPILING_NS = 50 * NS_PER_US };

static void take_step(const struct breakpoint *breakpoint, const struct stop *stop) {
  struct function *function = breakpoint->function;
  /* An async function stops to return only after it has resolved its promise, in that same step. */
  bool has_just_resolved = isolate->frames && frames_is_ending_async_call(stop);
  if (!has_just_resolved)
    gate_catch_up();
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(struct users_frame));
  struct sample sample = steps_notice(stack_capture_frames(STACK_LINE_DEPTH, frames));
  if (sample.frame != 0)
    activations_step(stop, frames, sample.depth);
  if (has_just_resolved)
    gate_catch_up();
  function->is_used_up =
      !allowance_spend(&function->spent, function->watched) || breakpoint->is_beyond;
  if (function->is_used_up && sample.frame != 0) {
    activations_lose_sight();
    record_note(NOTE_LINES_USED_UP, recorder_running(), sample.site, "");
  }
}

static void use_breakpoint(const struct stop *stop) {
  HANDLE_SCOPE;
  const struct breakpoint *breakpoint = breakpoints_reached();
  if (breakpoint && !breakpoint->function->is_used_up)
    take_step(breakpoint, stop);
  if (breakpoint && breakpoint->function->is_used_up)
    breakpoints_remove(breakpoint->function);
}

static void on_breakpoint(const struct stop *stop) {
  if (!gate_enter())
    return;
  clock_discount(stop->cost_ns);
  use_breakpoint(stop);
  gate_leave();
}

static bool is_own_breakpoint(void) {
  HANDLE_SCOPE;
  return breakpoints_reached() != NULL;
}

static void watch_new_scripts(void) {
  HANDLE_SCOPE;
  /* A script may run for ever without passing a single position, as `for (;;);` does. */
  if (breakpoints_set_noted() && steps_running()->kind == KIND_SCRIPT)
    running_claim(0, ENTRY_SCRIPT);
}

static void after_script(bool has_entered) {
  if (!has_entered)
    return;
  clock_suspect(MOST_FOR_COMPILING_NS);
  watch_new_scripts();
  gate_leave();
}

void line_steps_start(uv_loop_t *uv) {
  static const struct debug_hooks hooks = {.on_breakpoint = on_breakpoint,
                                           .is_own_breakpoint = is_own_breakpoint,
                                           .before_script = gate_enter,
                                           .after_script = after_script};
  breakpoints_connect(uv, &hooks);
}
