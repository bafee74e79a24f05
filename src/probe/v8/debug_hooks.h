/* Hears from V8's debugger directly, ahead of the inspector.
 *
 * The inspector has two ways to report a breakpoint, and neither is harmless. A condition is
 * evaluated on a copy of the frame's variables, which ends dead zones, is seen by `with`, and
 * crashes some V8s. A pause describes `this` and the return value, which runs getters, and first
 * sets every breakpoint anew. So the probe's breakpoints are left inactive. The interpreter still
 * calls the debugger at each, and the probe takes that call. */
#ifndef PROBE_V8_DEBUG_HOOKS_H
#define PROBE_V8_DEBUG_HOOKS_H

#include "probe/v8/isolate.h"

#include <stdbool.h>
#include <stdint.h>

/* The program is at a breakpoint, anybody's. */
struct stop {
  int64_t cost_ns;              /* that V8 has just spent on it */
  const uintptr_t *exit_frame;  /* by which the interpreter has called out */
  const uintptr_t *accumulator; /* it serves as a handle */
  uintptr_t bytecode;           /* that is about to run */
};

struct debug_hooks {
  void (*on_breakpoint)(const struct stop *stop);
  /* Another debugger makes all breakpoints active, and is not to be stopped by the probe's. */
  bool (*is_own_breakpoint)(void);
  /* These bracket the inspector's report of a new script. The second gets the first's result. */
  bool (*before_script)(void);
  void (*after_script)(bool before_result);
};

/* The debugger must be enabled, and `reach_breakpoint` must do that, with an active one; the last
 * time, `on_trial` is told of it. False if this V8 is not laid out as expected. */
bool debug_hooks_install(const struct debug_hooks *hooks, void (*reach_breakpoint)(void),
                         void (*on_trial)(const struct stop *stop));

/* Call it last in the hook for a new promise. If that is an `await`'s, V8 goes on to label three
 * objects for the debugger's sake, at a quarter of the whole cost. It is spared that. */
void debug_hooks_note_promise(napi_value parent);

/* From here on the inspector hears of no script, as it would pass that on to a Node-API that is
 * gone. If it `unloads`, V8 drops all breakpoints at once, and its counts of coverage with them;
 * the inspector would search every function for each. */
void debug_hooks_finish(bool unloads);

#endif
