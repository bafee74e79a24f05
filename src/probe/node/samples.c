#include "probe/node/samples.h"

#include "probe/loop/gate.h"
#include "probe/loop/recorder.h"
#include "probe/loop/sampler.h"
#include "probe/loop/watch.h"
#include "probe/node/signals.h"
#include "probe/node/steps.h"

/* What the stack has beside the user's frames. */
struct surroundings {
  napi_value package; /* its innermost frame, if that is above the user's */
  int frames_above;   /* the user's or the package's */
  uint32_t flags;
};

static struct surroundings survey(void) {
  napi_value stack = v8.current_stack(isolate->in_v8, STACK_SAMPLE_DEPTH, V8_STACK_DETAILED);
  struct surroundings found = {0};
  bool has_users = false;
  bool has_loader = false;
  for (int i = 0; i < v8.frame_count(stack); i++) {
    napi_value frame = v8.frame_at(stack, isolate->in_v8, (uint32_t)i);
    const struct script *script = scripts_of_frame(frame);
    if (script->owner == OWNER_PACKAGE && !has_users && !found.package)
      found.package = frame;
    has_users = has_users || script->owner == OWNER_USER;
    has_loader = has_loader || script->owner == OWNER_LOADER;
    found.frames_above += !has_users && !found.package;
    found.flags |= (script->loads_builtins ? SAMPLE_LOADS_RUNTIME : 0) |
                   (has_loader && script->owner == OWNER_USER ? SAMPLE_LOADS : 0);
  }
  found.flags |= has_loader && !has_users ? SAMPLE_LOADS : 0;
  return found;
}

static void take_sample(bool is_late) {
  HANDLE_SCOPE;
  /* The inspector may have swallowed a worker's termination while the probe was asking it. */
  if (watch != process.first_watch && js_is_being_stopped()) {
    v8.terminate(isolate->in_v8);
    return;
  }
  struct sample sample = stack_capture(STACK_SAMPLE_DEPTH, 0);
  if (sample.frame && !sample.is_bare)
    steps_claim(&sample);
  struct surroundings around = survey();
  /* V8 looks for interruptions as a function starts or a loop goes round. After a native call that
   * may be in a later statement, unless the function that made the call is still there. */
  uint32_t flags = around.flags | (is_late && around.frames_above <= 1 ? SAMPLE_IS_AFTER : 0);
  if (!around.package) {
    record_sample(sample.frame, flags, "", "", 0);
    return;
  }
  g_autofree char *function = js_string(v8.frame_function_name(around.package));
  uint32_t line;
  g_autofree char *path = scripts_locate(around.package, &line);
  record_sample(sample.frame, flags, function, path, line);
}

/* It may come between any two things that the hooks announce, or inside a regular expression. So it
 * neither catches up nor runs JavaScript. */
static void on_interrupt(void *in_v8, void *unused) {
  (void)in_v8, (void)unused;
  enum answer answer = sampler_answer();
  if (answer == ANSWER_STALE || !gate_enter())
    return;
  signals_report_arrivals();
  take_sample(answer == ANSWER_LATE);
  gate_leave();
}

static void interrupt(void *in_v8) {
  v8.request_interrupt(in_v8, on_interrupt, NULL);
}

void samples_start(void) {
  sampler_start(interrupt, isolate->in_v8);
}
