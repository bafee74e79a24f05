#include "words/explain.h"

#include "model/navigate.h"
#include "model/queues.h"
#include "words/label.h"
#include "words/reason.h"
#include "words/text.h"

#include <string.h>

static const struct occurrence *subject_of(struct lens lens) {
  return loop_occurrence(lens.loop, lens_moment(lens)->subject);
}

static struct label subject_label(struct lens lens) {
  return label_at(lens, lens_moment(lens)->subject);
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
  if (moment->detail && navigate_is_in_quiet_turn(lens))
    return g_strdup_printf(
        "Turn %u begins. The loop goes all the way round without running any of your code.",
        state_turn(lens));
  GString *text = g_string_new(NULL);
  if (moment->detail)
    g_string_printf(text, "Turn %u begins. ", state_turn(lens));
  else if (state_turn(lens) == 0)
    g_string_assign(text, "libuv looks at the timers once before its first turn. ");
  g_string_append_printf(text, "The loop enters %s, where %s", phase_name(moment->phase),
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
  GString *text = g_string_new("Nothing is ready, so the loop sleeps in poll");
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
    g_string_append_printf(text, "%s the timer %s", joint, label_at(lens, timer).text);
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

static const char *explain_joining(struct lens lens, enum kind kind, bool is_ready) {
  bool in_promise_job = loop_occurrence(lens.loop, state_running(lens))->queue == QUEUE_PROMISE;
  switch (kind) {
  case KIND_TICK:
    return in_promise_job ? "joins the nextTick queue, but waits until the promise queue is empty."
                          : "joins the nextTick queue, which is emptied as soon as the stack is, "
                            "before the loop moves on.";
  case KIND_MICROTASK:
    return "joins the promise queue, which is emptied before the loop moves on.";
  case KIND_THEN:
    return is_ready ? "joins the promise queue at once, because its promise is already settled."
                    : "waits: its promise is still pending, so it is in no queue yet.";
  case KIND_AWAIT:
    return is_ready ? "joins the promise queue: await suspends the function even when the value is "
                      "there."
                    : "waits: the function is suspended until the awaited promise settles.";
  case KIND_ADOPT_CALL:
    return "joins the promise queue: a promise was resolved with another, and following it costs "
           "jobs.";
  case KIND_ADOPT_SETTLE:
  case KIND_JOB:
    return is_ready
               ? "joins the promise queue: V8 needs a job to pass a result from promise to promise."
               : "waits for the inner promise to settle.";
  case KIND_IMMEDIATE:
    return lens_moment(lens)->phase == PHASE_CHECK
               ? "joins the check queue. Set during check, it has to wait for the next turn."
               : "joins the check queue, which runs just after poll.";
  case KIND_POOL:
    return "waits while a thread of the pool does the work. The main thread carries on.";
  case KIND_CLOSE:
    return "joins the close queue: libuv finishes closing a handle late in the turn.";
  case KIND_IDLE:
  case KIND_PREPARE:
    return "is set to run each time that the loop comes to its phase.";
  case KIND_HANDLE:
    return "now waits for the system to report activity, and keeps the process alive.";
  default:
    return "waits for the system to finish it. The main thread carries on.";
  }
}

static char *explain_schedule(struct lens lens) {
  uint32_t id = lens_moment(lens)->subject;
  const struct occurrence *occurrence = subject_of(lens);
  if (occurrence->is_module)
    return g_strdup_printf("Node's loader will run the %s from one of its own jobs, which now %s.",
                           MODULE_BODY,
                           occurrence->ready == lens.at ? "joins the promise queue" : "waits");
  if (!state_is_timer(lens.loop, id))
    return g_strdup_printf(
        "%s %s%s", subject_label(lens).text,
        explain_joining(lens, loop_kind(lens.loop, id), occurrence->ready == lens.at),
        occurrence->is_inferred && occurrence->ready == lens.at ? " (Inferred.)" : "");
  return g_strdup_printf("%s %s for %u ms%s. It joins the timers queue only when that has passed.",
                         subject_label(lens).text, occurrence->previous ? "waits again" : "waits",
                         occurrence->delay_ms,
                         occurrence->delay_ms == 1 ? ", the shortest delay there is" : "");
}

static char *explain_ready(struct lens lens) {
  uint32_t id = lens_moment(lens)->subject;
  const struct occurrence *occurrence = subject_of(lens);
  struct label label = subject_label(lens);
  if (occurrence->ready_queue == QUEUE_PROMISE)
    return g_strdup_printf("Its promise is %s, so %s joins the promise queue.%s",
                           occurrence->is_rejected ? "rejected" : "fulfilled", label.text,
                           occurrence->is_inferred ? " (Its place there is inferred.)" : "");
  const char *patience =
      state_running(lens) ? " It cannot interrupt the code that is running." : "";
  if (occurrence->ready_queue == QUEUE_TIMERS)
    return g_strdup_printf("%s is due, and joins the timers queue.%s", label.text, patience);
  struct label result = label_of_result(lens.loop, id);
  return g_strdup_printf("The I/O is done%s%s%s, so %s joins the %s queue.%s",
                         *result.text ? " (" : "", result.text, *result.text ? ")" : "", label.text,
                         queue_name(occurrence->ready_queue), patience);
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

/* The most telling of what can be said about the step's turn. */
static char *best_reason(struct lens lens, uint32_t id) {
  char *reason = reason_for_race(lens, id);
  reason = reason ? reason : reason_for_lateness(lens.loop, id);
  return reason ? reason : reason_for_step(lens, id);
}

static char *explain_begin(struct lens lens) {
  g_autofree char *reason = best_reason(lens, lens_moment(lens)->subject);
  enum queue queue = subject_of(lens)->queue;
  if (queue == QUEUE_MAIN || queue == QUEUE_PROCESS)
    return g_strdup_printf("%s goes onto the stack. %s", subject_label(lens).text, reason);
  return g_strdup_printf("%s moves from the %s queue onto the stack. %s", subject_label(lens).text,
                         queue_name(queue), reason);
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
                           microtasks.total ? "Microtasks come next, before the loop gets a turn."
                                            : "Only now can a callback run.");
  }
  g_autofree char *reason = best_reason(lens, id);
  return g_strdup_printf("%s has run. %s", label.text, reason);
}

static struct label function_label(struct lens lens, uint32_t frame) {
  if (loop_frame(lens.loop, frame)->is_call)
    frame = loop_frame(lens.loop, frame)->caller;
  struct label label = label_of_frame(lens.loop, frame, state_running(lens));
  if (*loop_site(lens.loop, loop_frame(lens.loop, frame)->site)->function &&
      strrchr(label.text, ':'))
    *strrchr(label.text, ':') = '\0';
  return label;
}

static char *explain_line(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  struct label function = function_label(lens, moment->frame);
  if (moment->detail == LINE_CALLED)
    return g_strdup_printf("%s is called, and goes on top of the stack. Its caller waits for it.",
                           function.text);
  if (moment->detail == LINE_RETURNED)
    return g_strdup_printf("%s has returned and left the stack. %s carries on.",
                           function_label(lens, moment->subject).text, function.text);
  return g_strdup_printf("%s is at line %u.", function.text,
                         loop_site(lens.loop, loop_frame(lens.loop, moment->frame)->site)->line);
}

static char *explain_output(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  uint32_t start = loop_chunk(lens.loop, moment->subject - 1)->end;
  uint32_t length = loop_chunk(lens.loop, moment->subject)->end - start;
  g_autofree char *text =
      g_strstrip(text_printable((const char *)lens.loop->output->data + start, MIN(length, 200)));
  g_autoptr(GPtrArray) lines = text_wrap(text, 40);
  const char *first = lines->len ? lines->pdata[0] : "";
  if (moment->detail)
    return g_strdup_printf("“%s%s” is printed, outside any callback.", first,
                           lines->len > 1 ? "…" : "");
  return g_strdup_printf("%s prints “%s%s”.", label_at(lens, state_running(lens)).text, first,
                         lines->len > 1 ? "…" : "");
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
  case NOTE_WAITED:
    return g_strdup("The program has been waiting on its own, and keeping the loop from turning.");
  default:
    return g_strdup_printf("The I/O for %s has finished.", label.text);
  }
}

static char *explain_start(struct lens lens) {
  (void)lens;
  return g_strdup("Nothing has run yet: the stack and the queues are empty.");
}

static char *explain_exit(struct lens lens) {
  return reason_for_end(lens.loop);
}

char *explain_moment(struct lens lens) {
  static char *(*const explainers[])(struct lens) = {
      [MOMENT_START] = explain_start,       [MOMENT_PHASE] = explain_phase,
      [MOMENT_WAIT] = explain_wait,         [MOMENT_WAKE] = explain_wake,
      [MOMENT_SCHEDULE] = explain_schedule, [MOMENT_READY] = explain_ready,
      [MOMENT_DROP] = explain_drop,         [MOMENT_BEGIN] = explain_begin,
      [MOMENT_END] = explain_end,           [MOMENT_LINE] = explain_line,
      [MOMENT_OUTPUT] = explain_output,     [MOMENT_NOTE] = explain_note,
      [MOMENT_EXIT] = explain_exit,
  };
  return explainers[lens_moment(lens)->kind](lens);
}
