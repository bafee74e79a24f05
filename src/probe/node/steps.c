#include "probe/node/steps.h"

#include "probe/loop/gate.h"
#include "probe/loop/phases.h"
#include "probe/loop/running.h"
#include "probe/node/activations.h"
#include "probe/node/breakpoints.h"
#include "probe/node/stack_cache.h"
#include "probe/process/children.h"
#include "probe/process/process.h"

struct steps {
  struct step running;
  bool stdin_has_run;
};

const struct step *steps_running(void) {
  return &isolate->steps->running;
}

void steps_catch_up_in_hook(void) {
  isolate->is_in_hook = true;
  gate_catch_up();
  isolate->is_in_hook = false;
}

void steps_begin(struct step step) {
  steps_end(END_RETURNED);
  enum queue queue = kind_queue(step.kind);
  if (queue != QUEUE_MAIN && queue < QUEUE_PROCESS)
    queue = (enum queue)phases_before_callback();
  else if (queue > QUEUE_PROCESS)
    phases_notice_return(true);
  isolate->steps->running = step;
  breakpoints_before_step(!step.is_users && !step.is_consoles && step.kind != KIND_SCRIPT);
  if (step.body)
    breakpoints_watch_callback(step.body);
  running_begin(step.id, queue, step.is_users);
}

void steps_begin_unannounced(struct step step, const char *name) {
  steps_end(END_RETURNED);
  step.id = record_schedule((struct schedule){
      .origin = record_origin(step.kind, step.site, 0, "", name),
      .flags = SCHEDULE_INFERRED | (step.is_users ? SCHEDULE_USER : 0),
  });
  steps_begin(step);
}

void steps_start(uint64_t async_id) {
  isolate->steps = g_new0(struct steps, 1);
  steps_begin_unannounced((struct step){.kind = KIND_SCRIPT, .async_id = async_id}, "");
}

void steps_end(enum end_reason reason) {
  struct steps *steps = isolate->steps;
  if (steps->running.id == 0)
    return;
  /* A CommonJS script may have given no sign of itself. For an ES module this step was only the
   * start of the loader. */
  if (steps->running.kind == KIND_SCRIPT && !recorder_running_is_users() &&
      ((process.is_target && process.settings->script_is_argument) ||
       js_is_true(js_call_preload("ranScript", 0, NULL))))
    running_claim(0, ENTRY_SCRIPT);
  activations_end_step(reason);
  children_await_output_now_and_then();
  running_end(reason);
  steps->running = (struct step){0};
}

void steps_claim(const struct sample *sample) {
  struct steps *steps = isolate->steps;
  /* Node runs a script from standard input inside the callback that saw the input end. */
  bool is_script =
      steps->running.kind == KIND_SCRIPT || (sample->entered_from_stdin && !steps->stdin_has_run);
  steps->stdin_has_run = steps->stdin_has_run || sample->entered_from_stdin;
  running_claim(sample->entry_site, is_script                     ? ENTRY_SCRIPT
                                    : sample->entered_from_loader ? ENTRY_MODULE
                                                                  : ENTRY_FUNCTION);
}

struct sample steps_notice(struct sample sample) {
  struct steps *steps = isolate->steps;
  if (sample.frame == 0)
    return sample;
  activations_prune(sample.depth);
  /* Some code is called outside any of Node's scopes: a FinalizationRegistry's, or a wrapper of
   * process.emit. A script's own code always has Node's beneath it. */
  if (steps->running.kind == KIND_SCRIPT && sample.is_bare)
    steps_end(END_RETURNED);
  if (steps->running.id == 0) {
    phases_notice_return(false);
    bool in_loop = phases_current() != PHASE_MAIN && phases_current() != PHASE_EXIT;
    steps_begin_unannounced(
        (struct step){.kind = in_loop ? KIND_HANDLE : KIND_UNQUEUED, .is_open_ended = true}, "");
  }
  steps_claim(&sample);
  return sample;
}

struct sample steps_sample(void) {
  return steps_notice(stack_cache_sample(STACK_SAMPLE_DEPTH));
}

uint32_t steps_calling_frame(void) {
  struct sample sample = steps_notice(stack_capture(STACK_SAMPLE_DEPTH, 0));
  return stack_calling_frame(&sample);
}

uint32_t steps_responsible_site(const struct sample *sample) {
  return sample->site ? sample->site : isolate->steps->running.site;
}
