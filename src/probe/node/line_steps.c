#include "probe/node/line_steps.h"

#include "probe/allowance.h"
#include "probe/clock.h"
#include "probe/node/steps.h"
#include "probe/probe.h"
#include "probe/recorder.h"

#include <glib.h>

/* V8 compiles the condition afresh at every hit, partly before and partly after our callback, so
 * that cost cannot be timed directly. But between two positions with no call between them the
 * program does next to nothing: such a gap is all cost, and tells what the others hold. */
enum {
  FIRST_ESTIMATE_NS = 300 * NS_PER_US,
  REAL_STEP_NS = 50,
  LONG_SCRIPT_LENGTH = 20000,
  LONGEST_COLLECTION_NS = 5 * NS_PER_MS, /* of the garbage that the conditions leave */
};

struct function {
  uint32_t positions, watched, spent;
  bool is_in_long_script, is_used_up;
  int64_t cost_ns;
};

static GArray *functions;
static bool demanded, started;

static struct gap {
  int64_t program_time, cpu_time;
  long sleeps;
  bool may_hold_work;
} gap;

static int64_t latest_cost_ns = FIRST_ESTIMATE_NS;

void line_steps_consider_demand(const struct sample *sample) {
  if (sample->frame && (sample->callee == OWNER_NODE || sample->callee == OWNER_PACKAGE))
    demanded = true;
}

void line_steps_before_step(void) {
  const struct probe_settings *settings = probe_settings();
  if (!started && settings->line_allowance > 0 && (demanded || !settings->lines_on_demand)) {
    started = true;
    functions = g_array_new(false, false, sizeof(struct function));
    js_call_preload("startLineSteps", 0, NULL);
  }
  gap = (struct gap){.program_time = clock_paused_at(), .sleeps = -1, .may_hold_work = true};
}

uint32_t line_steps_add_function(uint32_t positions, uint32_t watched, uint32_t script_length) {
  struct function function = {.positions = positions,
                              .watched = watched,
                              .is_in_long_script = script_length > LONG_SCRIPT_LENGTH};
  g_array_append_val(functions, function);
  return functions->len - 1;
}

static struct function *function_numbered(uint32_t number) {
  return &g_array_index(functions, struct function, MIN(number, functions->len - 1));
}

void line_steps_discount(uint32_t number, bool is_call) {
  struct function *function = function_numbered(number);

  int64_t elapsed = MAX(clock_paused_at() - gap.program_time, 0);
  int64_t cpu_time = clock_real(CLOCK_THREAD_CPUTIME_ID);
  long sleeps = clock_count_sleeps();
  /* Unless the thread chose to sleep, time off the processor is the doing of our own load. */
  int64_t busy = sleeps == gap.sleeps ? MIN(elapsed, cpu_time - gap.cpu_time) : elapsed;

  /* For a position in a long function V8 parses all of it again, which can take a thousand times as
   * long as usual. The way in to a function holds little else, and shows how long. */
  if (function->cost_ns == 0)
    function->cost_ns = function->is_in_long_script ? busy + 1 : latest_cost_ns;
  int64_t estimate = function->cost_ns = MIN(function->cost_ns, busy * 2 + 1);

  int64_t noise = gap.may_hold_work ? estimate * 5 / 2 : estimate * 8 + LONGEST_COLLECTION_NS;
  int64_t work = busy <= noise ? MIN(busy, REAL_STEP_NS) : busy - estimate;
  clock_discount(elapsed - work);
  if (!gap.may_hold_work && busy <= noise) {
    function->cost_ns = (estimate * 3 + MIN(busy, estimate * 4)) / 4 + 1;
    latest_cost_ns = MIN(function->cost_ns, NS_PER_MS);
  }

  gap = (struct gap){.program_time = clock_paused_at(),
                     .cpu_time = cpu_time,
                     .sleeps = sleeps,
                     .may_hold_work = is_call};
  clock_set_doubt(true);
}

void line_steps_report(uint32_t number) {
  struct function *function = function_numbered(number);
  struct sample sample =
      steps_notice(stack_capture(STACK_LINE_DEPTH, 1)); /* the condition has a frame too */
  if (sample.frame == 0 || function->is_used_up)
    return;
  record_line(sample.frame);
  /* A slow step counts for as many as it takes milliseconds, which bounds the time in all. */
  function->spent += (uint32_t)(function->cost_ns / NS_PER_MS);
  if (!allowance_spend(&function->spent, function->watched, sample.site)) {
    function->is_used_up = true;
    clock_set_doubt(false);
    clock_discount(function->cost_ns / 2); /* what V8 has yet to do for this last one */
    js_call_preload("stopLineSteps", 1, (napi_value[]){js_integer(number)});
  } else if (function->spent >= function->watched && function->watched < function->positions) {
    function->positions = function->watched; /* so that it is said once */
    record_note(NOTE_LINES_USED_UP, recorder_running(), sample.site, "");
  }
  /* What follows has no breakpoint, and so is real work however short. */
  gap.may_hold_work = gap.may_hold_work || function->is_used_up;
}
