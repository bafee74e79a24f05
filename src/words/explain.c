#include "words/explain.h"

#include "base/sorted.h"
#include "model/navigate.h"
#include "model/pool.h"
#include "model/queues.h"
#include "model/scope.h"
#include "words/calls.h"
#include "words/ending.h"
#include "words/finding_story.h"
#include "words/hot_story.h"
#include "words/label.h"
#include "words/loop_story.h"
#include "words/promise_story.h"
#include "words/reason.h"
#include "words/text.h"

static const struct occurrence *subject_of(struct lens lens) {
  return loop_occurrence(lens.loop, lens_moment(lens)->subject);
}

static struct label subject_label(struct lens lens) {
  return label_at(lens, lens_moment(lens)->subject);
}

static void append_stretch(GString *text, struct lens lens) {
  struct stretch stretch = navigate_stretch_before(lens);
  uint32_t turn = state_turn(lens);
  if (stretch.is_long || stretch.count > PHASE_CLOSE) {
    g_string_append(text,
                    "The loop goes round and round without running any of your code. In turn ");
    g_string_append_printf(text, "%u it", turn);
    return;
  }
  if (turn > state_turn(lens_at(lens, (stretch.count ? stretch.first : lens.at) - 1)))
    g_string_printf(text, "Turn %u begins. ", turn);
  else if (turn == 0)
    g_string_assign(text, "libuv looks at the timers once before its first turn. ");
  g_string_append(text, "The loop");
  if (stretch.count > 2)
    g_string_append_printf(text, " passes %u phases with nothing of yours to run, and",
                           stretch.count);
  else if (stretch.count > 0)
    g_string_append_printf(
        text, " passes %s%s%s, and", phase_name(loop_moment(lens.loop, stretch.first)->phase),
        stretch.count > 1 ? " and " : "",
        stretch.count > 1 ? phase_name(loop_moment(lens.loop, lens.at - 1)->phase) : "");
}

static char *explain_phase(struct lens lens) {
  static const char *const purposes[PHASE_COUNT] = {
      [PHASE_MAIN] = "the script runs",
      [PHASE_TIMERS] = "timers that are due run",
      [PHASE_PENDING] = "I/O callbacks that libuv put off run",
      [PHASE_IDLE] = "idle handles run",
      [PHASE_PREPARE] = "prepare handles run, just before poll",
      [PHASE_POLL] = "it asks the system what I/O has finished",
      [PHASE_CHECK] = "immediates run",
      [PHASE_CLOSE] = "closed handles call back",
  };
  const struct moment *moment = lens_moment(lens);
  if (moment->phase == PHASE_EXIT)
    return g_strdup("The loop has stopped turning.");
  if (lens.level != LEVEL_PHASES)
    return g_strdup("The loop looks for something to run.");
  GString *text = g_string_new(NULL);
  if (navigate_is_beat(lens))
    append_stretch(text, lens);
  else if (moment->detail)
    g_string_printf(text, "Turn %u begins. The loop", state_turn(lens));
  else
    g_string_assign(text, "The loop");
  g_string_append_printf(text, " enters %s, where %s", phase_name(moment->phase),
                         purposes[moment->phase]);
  g_auto(listing_t) ready = queues_ready(lens, QUEUE_SET(moment->phase), 1);
  if (ready.total > 0)
    g_string_append_printf(text, ": %s is first.", label_at(lens, listing_id(&ready, 0)).text);
  else
    g_string_append(text, moment->phase == PHASE_POLL ? "." : ". Its queue is empty.");
  return g_string_free(text, false);
}

static char *explain_wait(struct lens lens) {
  uint32_t timeout_ms = lens_moment(lens)->subject;
  g_auto(listing_t) timers = queues_waiting(lens, QUEUE_SET(QUEUE_TIMERS), 1);
  g_auto(listing_t) io = queues_waiting(lens, QUEUE_SET(QUEUE_POLL), 1);
  GString *text = g_string_new("Nothing is ready, so the loop sleeps");
  g_string_append(text, lens.level == LEVEL_PHASES ? " in poll" : "");
  /* V8 has timers of its own, of which nothing else is shown. */
  uint32_t timer = timers.has_more_than_total ? 0 : listing_id(&timers, 0);
  if (timeout_ms && timers.total > 0)
    g_string_append_printf(text, " for up to %s", text_duration(timeout_ms * INT64_C(1000)).text);
  const char *joint = ". It waits for";
  if (io.total > 0) {
    g_string_append_printf(text, "%s %s", joint, label_at(lens, listing_id(&io, 0)).text);
    joint = " or for";
  }
  if (timer)
    g_string_append_printf(text, "%s %s", joint, label_at(lens, timer).text);
  return g_string_free(g_string_append_c(text, '.'), false);
}

static char *explain_wake(struct lens lens) {
  if (!lens_moment(lens)->detail)
    return g_strdup("The loop wakes.");
  int64_t skipped = (int64_t)(lens_moment(lens)->time_us - loop_time(lens.loop, lens.at - 1));
  return g_strdup_printf("Only a timer could end this sleep, so loopscope skipped the %s by moving "
                         "the program's clock.",
                         text_duration(skipped).text);
}

/* Node takes the whole list of immediates when it comes to the first. Its own answers go before. */
static bool immediates_have_begun(struct lens lens) {
  const GArray *phases = lens.loop->phases;
  uint32_t entered = g_array_index(phases, uint32_t, count_up_to(phases, 0, lens.at) - 1);
  lens.internals = true;
  uint32_t first = state_steps_begun(lens_at(lens, entered));
  uint32_t end = state_steps_begun(lens);
  for (uint32_t i = first; i < end && i - first < STATE_LONGEST_WALK; i++)
    if (loop_kind(lens.loop, state_step_id(lens.loop->steps, i)) == KIND_IMMEDIATE)
      return true;
  return false;
}

/* What follows `joins the … queue`; NULL if it joins none. */
static const char *explain_place_in_queue(struct lens lens, enum kind kind) {
  bool has_phases = lens.level == LEVEL_PHASES;
  bool in_promise_job = loop_occurrence(lens.loop, state_running(lens))->queue == QUEUE_PROMISE;
  switch (kind) {
  case KIND_TICK:
    if (in_promise_job)
      return has_phases ? ", but waits until the promise queue is empty."
                        : ", but waits until the promise jobs have run out.";
    return ". It runs once the stack is empty, ahead of promise jobs.";
  case KIND_MICROTASK:
    return ". It runs once the stack is empty.";
  case KIND_IMMEDIATE:
    if (lens_moment(lens)->phase != PHASE_CHECK)
      return has_phases ? ", which runs just after poll."
                        : " at once: an immediate has nothing to wait for but its turn.";
    if (!immediates_have_begun(lens))
      return ", and runs in this same turn: the immediates have yet to start.";
    return has_phases ? ". Set during check, it has to wait for the next turn."
                      : ". Set while immediates are running, it has to wait for the next turn.";
  case KIND_CLOSE:
    return ": libuv finishes closing a handle late in the turn.";
  default:
    return NULL;
  }
}

static const char *explain_waiting(struct lens lens, uint32_t id) {
  if (state_is_of_type(lens.loop, id, ORIGIN_SIGNAL))
    return "is now listened for. That alone does not keep the process alive.";
  if (state_is_of_type(lens.loop, id, ORIGIN_SERVER_CLOSE))
    return "waits: a server's close calls back only when its last connection has ended.";
  switch (loop_kind(lens.loop, id)) {
  case KIND_POOL:
    return pool_stage_of(lens, id) == POOL_QUEUED
               ? "has to queue until a thread of the pool is free. The main thread carries on."
               : "waits while a thread of the pool does the work. The main thread carries on.";
  case KIND_IDLE:
  case KIND_PREPARE:
    return "is set to run in each turn of the loop.";
  case KIND_HANDLE:
    return "now waits for the system to report activity, and keeps the process alive.";
  default:
    return "waits for the system to finish it. The main thread carries on.";
  }
}

static char *explain_schedule(struct lens lens) {
  uint32_t id = lens_moment(lens)->subject;
  const struct occurrence *occurrence = subject_of(lens);
  struct label queue = label_of_queue(lens, kind_queue(loop_kind(lens.loop, id)));
  if (occurrence->is_module)
    return g_strdup_printf(
        "Node's loader will run the %s from one of its own jobs, which now %s%s.", MODULE_BODY,
        occurrence->ready == lens.at ? "joins the " : "waits",
        occurrence->ready == lens.at ? queue.text : "");
  enum kind kind = loop_kind(lens.loop, id);
  if (kind_queue(kind) == QUEUE_PROMISE && kind != KIND_MICROTASK)
    return promise_story_scheduled(lens);
  const char *place = explain_place_in_queue(lens, kind);
  if (place)
    return g_strdup_printf("%s joins the %s%s%s", subject_label(lens).text, queue.text, place,
                           occurrence->is_inferred && occurrence->ready == lens.at ? " (Inferred.)"
                                                                                   : "");
  if (!state_is_timer(lens.loop, id))
    return g_strdup_printf("%s %s", subject_label(lens).text, explain_waiting(lens, id));
  int64_t left_us = state_due_us(lens.loop, id) - (int64_t)lens_moment(lens)->time_us;
  if (kind == KIND_INTERVAL && loop_occurrence(lens.loop, occurrence->previous)->begun)
    return g_strdup_printf(
        "%s is set again. Its period of %u ms runs from the start of its last callback, so %s%s.",
        subject_label(lens).text, occurrence->delay_ms,
        left_us > 0 ? "it is due in " : "it is due already",
        left_us > 0 ? text_duration(left_us).text : "");
  return g_strdup_printf(
      "%s %s for %u ms%s. It joins the %s only when that has passed.", subject_label(lens).text,
      occurrence->previous ? "waits again" : "waits", occurrence->delay_ms,
      occurrence->delay_ms == 1 ? ", the shortest delay there is" : "", queue.text);
}

static char *explain_ready(struct lens lens) {
  uint32_t id = lens_moment(lens)->subject;
  const struct occurrence *occurrence = subject_of(lens);
  struct label label = subject_label(lens);
  struct label queue = label_of_queue(lens, occurrence->ready_queue);
  if (occurrence->is_module && occurrence->ready_queue == QUEUE_PROMISE)
    return g_strdup_printf("The loader's job that will run the %s joins the %s.", MODULE_BODY,
                           queue.text);
  if (occurrence->ready_queue == QUEUE_PROMISE)
    return promise_story_ready(lens);
  const char *patience =
      state_running(lens) ? " It cannot interrupt the code that is running." : "";
  if (occurrence->ready_queue == QUEUE_TIMERS)
    return g_strdup_printf("%s is due, and joins the %s.%s", label.text, queue.text, patience);
  const struct title *title = state_title(lens, id);
  if (title && state_is_of_type(lens.loop, id, ORIGIN_SIGNAL))
    return g_strdup_printf("%s has arrived, so %s joins the %s.%s", title->text, label.text,
                           queue.text, patience);
  struct label result = label_of_result(lens.loop, id);
  return g_strdup_printf("The I/O is done%s%s%s, so %s joins the %s.%s", *result.text ? " (" : "",
                         result.text, *result.text ? ")" : "", label.text, queue.text, patience);
}

static char *explain_drop(struct lens lens) {
  static const char *const reasons[DROP_REASON_COUNT] = {
      [DROP_CLEARED] = "is cleared, and will never run.",
      [DROP_REFRESHED] = "is refreshed: its delay starts again.",
      [DROP_STOPPED] = "is no longer waited for.",
      [DROP_SILENT] = "was dealt with inside Node, without a callback.",
  };
  return g_strdup_printf("%s %s", subject_label(lens).text, reasons[lens_moment(lens)->detail]);
}

/* The most telling of what can be said about the step, as far as it has come. */
static char *best_reason(struct lens lens, uint32_t id) {
  uint32_t first_line = scope_first_line_step(lens, id);
  char *reason = first_line ? calls_explain_variables(lens_at(lens, first_line)) : NULL;
  char *timing = reason_for_race(lens, id);
  if (!timing && !reason)
    timing = reason_for_lateness(lens.loop, id);
  if (!timing)
    return reason ? reason : reason_for_step(lens, id);
  g_free(reason);
  return timing;
}

static char *explain_begin(struct lens lens) {
  g_autofree char *reason = best_reason(lens, lens_moment(lens)->subject);
  enum queue queue = subject_of(lens)->queue;
  if (queue == QUEUE_MAIN || queue == QUEUE_PROCESS)
    return g_strdup_printf("%s goes onto the stack. %s", subject_label(lens).text, reason);
  return g_strdup_printf("%s moves from the %s onto the stack. %s", subject_label(lens).text,
                         label_of_queue(lens, queue).text, reason);
}

static char *explain_end(struct lens lens) {
  uint32_t id = lens_moment(lens)->subject;
  struct label label = subject_label(lens);
  const struct note *error = state_note(lens.loop, id, NOTE_ERROR);
  if (error)
    return reason_for_error(lens.loop, error);
  if (lens_moment(lens)->detail == END_EXITED)
    return g_strdup_printf("%s ends the process from inside, and so never returns.", label.text);
  if (subject_of(lens)->queue == QUEUE_MAIN) {
    g_auto(listing_t) microtasks = queues_ready(lens, QUEUES_MICRO, 1);
    return g_strdup_printf("%s has run to its end, and the stack is empty. %s", label.text,
                           microtasks.total && lens.level != LEVEL_BASIC
                               ? "Microtasks come next, before the loop gets a turn."
                               : "Only now can a callback run.");
  }
  g_autofree char *reason = best_reason(lens, id);
  const struct departure *departure = state_departure(lens.loop, id);
  struct label how = departure ? calls_tell_departure(lens.loop, departure) : label;
  if (!departure || g_str_equal(how.text, "has returned"))
    return g_strdup_printf("%s has run. %s", label.text, reason);
  return g_strdup_printf("%s %s. %s", label.text, how.text, reason);
}

static char *output_of(struct lens lens, uint32_t longest) {
  uint32_t chunk = lens_moment(lens)->subject;
  uint32_t start = loop_chunk(lens.loop, chunk - 1)->end;
  uint32_t length = loop_chunk(lens.loop, chunk)->end - start;
  return g_strstrip(
      text_printable((const char *)lens.loop->output->data + start, MIN(length, longest)));
}

static char *tell_output(struct lens lens, const char *text, const char *ellipsis) {
  if (lens_moment(lens)->detail)
    return g_strdup_printf("“%s%s” is printed, outside any callback.", text, ellipsis);
  return g_strdup_printf("%s prints “%s%s”.", calls_name_top(lens).text, text, ellipsis);
}

static char *explain_output(struct lens lens) {
  g_autofree char *text = output_of(lens, 200);
  g_autoptr(GPtrArray) lines = text_wrap(text, 40);
  return tell_output(lens, lines->len ? lines->pdata[0] : "", lines->len > 1 ? "…" : "");
}

static char *explain_note(struct lens lens) {
  const struct note *note = loop_note(lens.loop, lens_moment(lens)->subject);
  struct label label = label_at(lens, note->id);
  switch (note->kind) {
  case NOTE_ERROR:
    return reason_for_error(lens.loop, note);
  case NOTE_LINES_USED_UP:
    return g_strdup_printf("The function at %s has used up its line steps (--lines). It runs on at "
                           "full speed, and its lines are no longer shown.",
                           label_of_place(lens.loop, note->site).text);
  case NOTE_UNREF:
    return g_strdup_printf(
        "%s is unreferenced: it runs only if something else keeps the loop alive.", label.text);
  case NOTE_REF:
    return g_strdup_printf("%s is referenced again, and keeps the loop alive.", label.text);
  case NOTE_CLEARED:
    return g_strdup_printf("%s is cleared by its own callback, so this run is its last.",
                           label.text);
  case NOTE_UNHANDLED:
    return finding_story_unhandled(lens.loop, note);
  case NOTE_WAITED:
    return g_strdup("The program has been waiting on its own, and keeping the loop from turning.");
  default:
    return g_strdup_printf("The I/O for %s has finished.", label.text);
  }
}

static char *explain_start(struct lens lens) {
  if (lens.loop->start_flags & START_COMMAND)
    return g_strdup("The command has started. What it and its launchers print is shown here.");
  return g_strdup("Nothing has run yet: the stack and the queues are empty.");
}

static char *explain_exit(struct lens lens) {
  return ending_tell(lens.loop);
}

char *explain_moment(struct lens lens) {
  static char *(*const explainers[])(struct lens) = {
      [MOMENT_START] = explain_start,
      [MOMENT_PHASE] = explain_phase,
      [MOMENT_WAIT] = explain_wait,
      [MOMENT_WAKE] = explain_wake,
      [MOMENT_SCHEDULE] = explain_schedule,
      [MOMENT_READY] = explain_ready,
      [MOMENT_DROP] = explain_drop,
      [MOMENT_BEGIN] = explain_begin,
      [MOMENT_END] = explain_end,
      [MOMENT_LINE] = calls_explain_line,
      [MOMENT_OUTPUT] = explain_output,
      [MOMENT_NOTE] = explain_note,
      [MOMENT_EXIT] = explain_exit,
      [MOMENT_LEAVE] = calls_explain_leave,
      [MOMENT_PROMISE] = promise_story_made,
      [MOMENT_SETTLE] = promise_story_settled,
      [MOMENT_SAMPLE] = hot_story_sample,
      [MOMENT_MESSAGE] = loop_story_sent,
  };
  return explainers[lens_moment(lens)->kind](lens);
}

char *explain_moment_in_full(struct lens lens) {
  if (lens_moment(lens)->kind != MOMENT_OUTPUT)
    return explain_moment(lens);
  g_autofree char *text = output_of(lens, UINT32_MAX);
  return tell_output(lens, text, "");
}
