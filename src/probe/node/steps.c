#include "probe/node/steps.h"

#include "probe/children.h"
#include "probe/node/line_steps.h"
#include "probe/phases.h"
#include "probe/probe.h"
#include "probe/recorder.h"

static struct step running;

const struct step *steps_running(void) {
  return &running;
}

void steps_begin(struct step step) {
  steps_end(END_RETURNED);
  enum queue queue = kind_queue(step.kind);
  if (queue != QUEUE_MAIN && queue < QUEUE_PROCESS)
    queue = (enum queue)phases_before_callback();
  else if (queue > QUEUE_PROCESS)
    phases_notice_return(true);
  running = step;
  line_steps_before_step(!step.is_users && !step.is_consoles && step.kind != KIND_SCRIPT);
  record_begin(step.id, queue, step.is_users);
}

void steps_begin_unannounced(struct step step, const char *name) {
  steps_end(END_RETURNED);
  step.id = record_schedule((struct schedule){
      .origin = record_origin(step.kind, step.site, 0, "", name),
      .flags = SCHEDULE_INFERRED | (step.is_users ? SCHEDULE_USER : 0),
  });
  steps_begin(step);
}

void steps_begin_script(void) {
  steps_begin_unannounced((struct step){.kind = KIND_SCRIPT}, "");
}

void steps_end(enum end_reason reason) {
  if (running.id == 0)
    return;
  /* A CommonJS script may have given no sign of itself. For an ES module this step was only the
   * start of the loader. */
  if (running.kind == KIND_SCRIPT && !recorder_running_is_users() &&
      (probe_settings()->script_is_argument || js_is_true(js_call_preload("ranScript", 0, NULL))))
    record_claim(0, ENTRY_SCRIPT);
  children_await_output_now_and_then();
  record_end(reason);
  running = (struct step){0};
}

struct sample steps_notice(struct sample sample) {
  static bool stdin_has_run;
  if (sample.frame == 0)
    return sample;
  /* Some code is called outside any of Node's scopes: a FinalizationRegistry's, or a wrapper of
   * process.emit. A script's own code always has Node's beneath it. */
  if (running.kind == KIND_SCRIPT && sample.is_bare)
    steps_end(END_RETURNED);
  if (running.id == 0) {
    phases_notice_return(false);
    bool in_loop = phases_current() != PHASE_MAIN && phases_current() != PHASE_EXIT;
    steps_begin_unannounced(
        (struct step){.kind = in_loop ? KIND_HANDLE : KIND_UNQUEUED, .is_open_ended = true}, "");
  }
  /* Node runs a script from standard input inside the callback that saw the input end. */
  bool is_script = running.kind == KIND_SCRIPT || (sample.entered_from_stdin && !stdin_has_run);
  stdin_has_run = stdin_has_run || sample.entered_from_stdin;
  record_claim(sample.entry_site, is_script                    ? ENTRY_SCRIPT
                                  : sample.entered_from_loader ? ENTRY_MODULE
                                                               : ENTRY_FUNCTION);
  return sample;
}

struct sample steps_sample(void) {
  return steps_notice(stack_sample(STACK_SAMPLE_DEPTH, 0));
}

uint32_t steps_calling_frame(void) {
  struct sample sample = steps_notice(stack_capture(STACK_SAMPLE_DEPTH, 0));
  return stack_calling_frame(&sample);
}

uint32_t steps_responsible_site(const struct sample *sample) {
  return sample->site ? sample->site : running.site;
}
