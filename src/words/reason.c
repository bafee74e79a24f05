#include "words/reason.h"

#include "model/queues.h"
#include "model/race.h"
#include "model/stalls.h"
#include "source/typography.h"
#include "words/hot_story.h"
#include "words/label.h"
#include "words/loop_story.h"
#include "words/promise_story.h"
#include "words/text.h"

#include <stdio.h>
#include <string.h>

enum { NOTICEABLY_LATE_US = 5000 };

static uint32_t first_ready(struct lens lens, unsigned queues) {
  g_auto(listing_t) ready = queues_ready(lens, queues, 1);
  return listing_id(&ready, 0);
}

/* Node empties the microtask queues after most callbacks of the loop, but not after all. */
static char *reason_for_skipped_drain(struct lens lens, uint32_t id) {
  bool is_task = QUEUE_SET(loop_occurrence(lens.loop, id)->queue) & QUEUES_MACRO;
  uint32_t passed = is_task ? first_ready(lens, QUEUES_MICRO) : 0;
  if (!passed)
    return NULL;
  bool follows_error = loop_occurrence(lens.loop, state_parent(lens, passed))->was_cut_short;
  return g_strdup_printf(
      "Node skips the drain of the microtask queues here, %s, so %s still waits.",
      follows_error ? "after a callback that threw" : "within one batch of work",
      label_at(lens, passed).text);
}

/* The first callback of the loop to have run while this microtask was queued, or 0. */
static uint32_t task_ahead_of(struct lens lens, uint32_t id) {
  const struct occurrence *microtask = loop_occurrence(lens.loop, id);
  uint32_t first =
      state_step_id(state_steps(lens), state_steps_begun(lens_at(lens, microtask->ready)));
  const struct occurrence *other = loop_occurrence(lens.loop, first);
  if (other->queue == QUEUE_PROCESS) /* a handler of the error */
    other = loop_occurrence(lens.loop, first = state_next_users_step(lens.loop, first));
  return microtask->ready && other->begun < microtask->begun &&
                 (QUEUE_SET(other->queue) & QUEUES_MACRO)
             ? first
             : 0;
}

static char *reason_for_microtask(struct lens lens, uint32_t id) {
  uint32_t ahead = task_ahead_of(lens, id);
  if (ahead)
    return g_strdup_printf(
        "It comes late: Node skipped the drain of the microtask queues before %s.",
        label_of_step(lens.loop, ahead).text);
  bool is_tick = loop_occurrence(lens.loop, id)->queue == QUEUE_NEXT_TICK;
  uint32_t other = first_ready(lens, QUEUE_SET(is_tick ? QUEUE_PROMISE : QUEUE_NEXT_TICK));
  if (other && lens.level != LEVEL_PHASES)
    return g_strdup_printf(
        is_tick ? "Ticks go before promise jobs, so %s waits."
                : "Once begun, the promise jobs all run; only then does the tick %s.",
        label_at(lens, other).text);
  if (other && is_tick)
    return g_strdup_printf(
        "The nextTick queue is emptied before the promise queue, where %s waits.",
        label_at(lens, other).text);
  if (other)
    return g_strdup_printf(
        "Once begun, the promise queue is emptied; only then does the tick %s run.",
        label_at(lens, other).text);
  uint32_t task = first_ready(lens, QUEUES_MACRO);
  if (task)
    return g_strdup_printf("%s go first, even if %s is %s.",
                           lens.level != LEVEL_BASIC ? "Microtasks"
                           : is_tick                 ? "Ticks"
                                                     : "Promise jobs",
                           label_at(lens, task).text,
                           state_is_timer(lens.loop, task) ? "due" : "ready");
  return g_strdup_printf("%s run when the stack is empty, before the loop goes on.",
                         is_tick ? "Ticks" : "Promise jobs");
}

static char *reason_for_handler(const char *event) {
  if (g_str_equal(event, "beforeExit"))
    return g_strdup("The loop has nothing left, so Node offers a last chance to schedule more.");
  if (g_str_equal(event, "exit"))
    return g_strdup("The process is ending: the loop will not turn again.");
  if (g_str_equal(event, "unhandledRejection"))
    return g_strdup("The microtasks have run out, and a rejected promise still has no handler.");
  if (g_str_equal(event, "rejectionHandled"))
    return g_strdup("A rejection that was reported as unhandled has since been given a handler.");
  if (g_str_has_prefix(event, "uncaughtException"))
    return g_strdup("Nothing caught the error, so Node calls this at once, ahead of every queue.");
  return g_strdup("No queue holds it: it runs outside the loop.");
}

static char *reason_for_io(const struct loop *loop, uint32_t id, const char *rule) {
  struct label result = label_of_result(loop, id);
  return *result.text ? g_strdup_printf("%s (%s).", rule, result.text)
                      : g_strdup_printf("%s.", rule);
}

static char *reason_without_phases(const struct loop *loop, uint32_t id) {
  enum kind kind = loop_kind(loop, id);
  if (state_is_timer(loop, id))
    return g_strdup("Its delay had passed, and the stack was empty.");
  if (kind == KIND_IMMEDIATE)
    return g_strdup("Immediates run once in each turn of the loop, in the order they were set.");
  if (kind == KIND_IDLE || kind == KIND_PREPARE)
    return g_strdup("Such a callback runs in every turn of the loop.");
  if (loop_occurrence(loop, id)->queue == QUEUE_TIMERS)
    return g_strdup("One of Node's own timers led to it.");
  return reason_for_io(loop, id,
                       kind == KIND_CLOSE ? "Its handle had been closed"
                                          : "The system had reported on its I/O");
}

char *reason_for_step(struct lens lens, uint32_t id) {
  const struct loop *loop = lens.loop;
  const struct occurrence *step = loop_occurrence(loop, id);
  lens.at = step->begun;
  if (step->queue == QUEUE_MAIN)
    return g_strdup("The script runs to its end first: no callback can interrupt it.");
  char *special = step->queue == QUEUE_PROMISE ? promise_story_of_step(loop, id)
                                               : reason_for_skipped_drain(lens, id);
  special = special ? special : loop_story_received(loop, id);
  if (special)
    return special;
  if (g_str_equal(label_of_step(loop, id).text, MODULE_BODY))
    return g_strdup(step->queue == QUEUE_PROMISE
                        ? "An ES module's body runs inside a promise job of Node's loader."
                        : "Node's loader runs the module's body.");
  if (step->queue == QUEUE_NEXT_TICK && state_note(loop, id, NOTE_RESULT))
    return reason_for_io(loop, id, "Node reports a socket's error from a tick");
  if (state_is_of_type(loop, id, ORIGIN_SIGNAL))
    return g_strdup_printf(
        "%s had arrived. A signal interrupts no JavaScript: it waits for the %s.",
        step->title ? loop_title(loop, step->title)->text : "Its signal",
        lens.level == LEVEL_PHASES ? "poll phase" : "loop, as I/O does");
  if (lens.level != LEVEL_PHASES && (QUEUE_SET(step->queue) & QUEUES_MACRO))
    return reason_without_phases(loop, id);
  switch (step->queue) {
  case QUEUE_NEXT_TICK:
  case QUEUE_PROMISE:
    return reason_for_microtask(lens, id);
  case QUEUE_TIMERS:
    return g_strdup(state_is_timer(loop, id)
                        ? "Its delay had passed when the loop came to the timers phase."
                        : "One of Node's own timers led to it.");
  case QUEUE_CHECK:
    return g_strdup(
        loop_kind(loop, id) == KIND_IMMEDIATE
            ? "Immediates run in the check phase, just after poll, in the order they were set."
            : "Node hands this answer over in the check phase, before any setImmediate callback.");
  case QUEUE_POLL:
    return reason_for_io(loop, id, "Finished I/O is reported in the poll phase");
  case QUEUE_PENDING:
    return reason_for_io(loop, id, "libuv put off this report of I/O until the pending phase");
  case QUEUE_CLOSE:
    return g_strdup("A closed handle calls back in the close phase, after check.");
  case QUEUE_IDLE:
    return g_strdup("An idle callback runs in every turn, and keeps the loop from sleeping.");
  case QUEUE_PREPARE:
    return g_strdup("A prepare callback runs in every turn, just before poll.");
  default:
    return reason_for_handler(loop_origin_of(loop, id)->type);
  }
}

char *reason_for_race(struct lens lens, uint32_t id) {
  struct race race = race_of(lens.loop, id);
  lens.at = loop_occurrence(lens.loop, race.winner)->begun;
  if (race.doubt_us)
    return g_strdup_printf("Race: watching may have added up to %s, enough to put it ahead of %s.",
                           text_duration(race.doubt_us).text, label_at(lens, race.loser).text);
  return race.loser ? g_strdup_printf("Race: only timing put it ahead of %s.",
                                      label_at(lens, race.loser).text)
                    : NULL;
}

char *reason_for_lateness(const struct loop *loop, uint32_t id) {
  bool is_timer = state_is_timer(loop, id);
  if (!(is_timer || loop_occurrence(loop, id)->queue == QUEUE_POLL) ||
      state_lateness_us(loop, id) < (is_timer ? NOTICEABLY_LATE_US : STALL_US))
    return NULL;
  int64_t due = state_due_us(loop, id);
  int64_t lateness = (int64_t)state_lateness_us(loop, id);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "It was %s at %s, ran at %s", is_timer ? "due" : "ready",
                  text_duration(due).text, text_duration(due + lateness).text);
  uint32_t blocker = state_blocker(loop, id);
  int64_t blocked = blocker ? MIN((int64_t)state_duration_us(loop, blocker), lateness) : 0;
  if (blocked * 4 >= lateness) {
    g_string_append_printf(text, "; %s blocked for %s", hot_story_step(loop, blocker).text,
                           text_duration(blocked).text);
  }
  return g_string_free(g_string_append_c(text, '.'), false);
}

static const struct source *source_of_error(const struct loop *loop, const struct note *error) {
  return error->site ? loop_site(loop, error->site)->source : loop->main_source;
}

bool reason_is_typography(const struct loop *loop, const struct note *error) {
  const struct source *source = source_of_error(loop, error);
  return source && error->text && g_str_has_prefix(error->text, "SyntaxError") &&
         typography_find(source, &(uint32_t){0});
}

static bool is_jsdoms(const char *name) {
  static const char *const names[] = {"document",
                                      "window",
                                      "self",
                                      "location",
                                      "history",
                                      "navigator",
                                      "localStorage",
                                      "sessionStorage",
                                      "requestAnimationFrame",
                                      "cancelAnimationFrame",
                                      "MutationObserver",
                                      "XMLHttpRequest",
                                      "alert",
                                      "prompt",
                                      "confirm",
                                      "addEventListener",
                                      "dispatchEvent",
                                      "postMessage",
                                      "Image",
                                      "HTMLElement",
                                      "DOMParser",
                                      "MouseEvent",
                                      NULL};
  return g_strv_contains(names, name);
}

static bool is_browsers_alone(const char *name) {
  static const char *const others[] = {"requestIdleCallback", "IntersectionObserver",
                                       "ResizeObserver", "$", NULL};
  return is_jsdoms(name) || g_strv_contains(others, name);
}

/* The name of a ReferenceError, or "". */
static struct label undefined_name(const char *message) {
  char name[32];
  int length = 0;
  bool is_found =
      sscanf(message, "ReferenceError: %31s is not defined%n", name, &length) == 1 && length > 0;
  return label_format("%s", is_found ? name : "");
}

bool reason_wants_dom(const struct loop *loop, const struct note *error) {
  return !(loop->start_flags & START_JSDOM) && is_jsdoms(undefined_name(error->text).text);
}

static void append_where_it_exists(GString *text, const char *name) {
  int since = g_str_equal(name, "navigator")                                             ? 21
              : g_str_equal(name, "localStorage") || g_str_equal(name, "sessionStorage") ? 25
                                                                                         : 0;
  if (since)
    g_string_append_printf(text, " Browsers have %s, and so by default does Node from version %d.",
                           name, since);
  else if (is_browsers_alone(name))
    g_string_append_printf(text, " Only a browser has %s, and this is Node's loop.", name);
}

char *reason_for_error(const struct loop *loop, const struct note *error) {
  g_autofree char *first_line =
      g_utf8_make_valid(error->text, (gssize)MIN(strcspn(error->text, "\n"), 300));
  GString *text = g_string_new(NULL);
  if (error->site)
    g_string_printf(text, "%s: ", label_of_place(loop, error->site).text);
  g_string_append_printf(text, "%s%s%s",
                         g_str_has_prefix(first_line, "SyntaxError") ? "" : "uncaught ", first_line,
                         g_str_has_suffix(first_line, ".") ? "" : ".");
  if (reason_is_typography(loop, error)) {
    uint32_t line;
    const char *found = typography_find(source_of_error(loop, error), &line);
    g_string_append_printf(text, " Line %u has %s, as text pasted from a web page often does.",
                           line, found);
  } else {
    append_where_it_exists(text, undefined_name(first_line).text);
  }
  return g_string_free(text, false);
}

const struct note *reason_fatal_error(const struct loop *loop) {
  if (!loop->last_error || loop->exit_status == 0)
    return NULL;
  const struct note *error = loop_note(loop, loop->last_error);
  struct lens after = lens_at(lens_at_edge(loop), error->moment);
  for (uint32_t i = state_steps_begun(after); i < loop->steps->len; i++) {
    uint32_t id = state_step_id(loop->steps, i);
    const char *type = loop_origin_of(loop, id)->type;
    /* To print the error, Node may call its getters. */
    bool is_last_words = !*type && loop_kind(loop, id) == KIND_UNQUEUED &&
                         loop_moment(loop, loop_occurrence(loop, id)->begun)->phase == PHASE_EXIT;
    if (!is_last_words && !g_str_equal(type, "exit") &&
        !g_str_equal(type, "uncaughtExceptionMonitor"))
      return NULL;
  }
  return error;
}
