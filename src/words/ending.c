#include "words/ending.h"

#include "model/findings.h"
#include "model/queues.h"
#include "words/loop_story.h"
#include "words/reason.h"
#include "words/trace.h"

enum { UNSETTLED_MODULE_STATUS = 13, MOST_AWAITS_TRIED = 200, MOST_AWAITS_NAMED = 2 };

static char *tell_how(const struct loop *loop) {
  static const char *const cuts[CUT_REASON_COUNT] = {
      [CUT_STEPS] = "The run was cut here, at the limit of steps (--max-steps).",
      [CUT_EVENTS] = "The run was cut here, at the limit of events that loopscope keeps.",
      [CUT_OUTPUT] = "The run was cut here, at the limit of output that loopscope keeps.",
      [CUT_INTERRUPTED] = "The run was interrupted here, before its end.",
      [CUT_TRUNCATED] = "The recording is cut short here; what came later was not saved.",
      [CUT_SIZE] = "The recording was cut here, at the limit of its size.",
      [CUT_STOPPED] = "This loop was still going when it was terminated, or its program ended.",
  };
  if (loop->cut != CUT_NONE)
    return g_strdup(cuts[loop->cut]);
  if (loop->exit_signal)
    return g_strdup_printf("The process was killed by signal %u (%s).", loop->exit_signal,
                           g_strsignal((int)MIN(loop->exit_signal, 255)));
  if (loop->start_flags & START_COMMAND)
    return g_strdup_printf(
        "The command exits with status %u.%s", loop->exit_status,
        loops_main(loop) == loop ? " No Node that it started was seen to run code of yours." : "");
  const char *what = loop->thread ? "worker" : "process";
  const struct note *error = reason_fatal_error(loop);
  if (error) {
    g_autofree char *cause = reason_for_error(loop, error);
    return g_strdup_printf("%s The %s exits with status %u.", cause, what, loop->exit_status);
  }
  struct lens end = lens_at_edge(loop);
  g_auto(listing_t) left = queues_keeping_alive(end, QUEUES_MACRO, 1);
  g_auto(listing_t) microtasks = queues_ready(end, QUEUES_MICRO, 1);
  if (left.total > 0 || microtasks.total > 0)
    return g_strdup_printf("The %s exits with status %u. What is still queued never runs.", what,
                           loop->exit_status);
  if (loop->was_told_to_exit)
    return g_strdup_printf("The %s exits with status %u, as the program told it to.", what,
                           loop->exit_status);
  return g_strdup_printf("Nothing keeps the loop alive, so the %s exits with status %u.", what,
                         loop->exit_status);
}

static void append_awaits(GString *text, const struct loop *loop) {
  bool may_be_more;
  g_autoptr(GArray) awaits =
      findings_waiting_awaits(lens_at_edge(loop), MOST_AWAITS_TRIED, &may_be_more);
  bool has_module = false;
  for (uint32_t i = 0; i < awaits->len; i++) {
    uint32_t id = g_array_index(awaits, uint32_t, i);
    struct label name = trace_awaiter(loop, id);
    struct label place = label_of_place(loop, loop_origin_of(loop, id)->site);
    has_module = has_module || g_str_equal(name.text, MODULE_BODY);
    if (i == 0)
      g_string_append_printf(text, " The await at %s, in %s, never resumed", place.text, name.text);
    else if (i < MOST_AWAITS_NAMED)
      g_string_append_printf(text, "; nor did that at %s, in %s", place.text, name.text);
  }
  if (awaits->len > MOST_AWAITS_NAMED)
    g_string_append_printf(text, "; nor did %s%u more", may_be_more ? "at least " : "",
                           awaits->len - MOST_AWAITS_NAMED);
  g_string_append(text, awaits->len > 0 ? "." : "");
  if (has_module && loop->exit_status == UNSETTLED_MODULE_STATUS)
    g_string_append(text, " Status 13 means that a top-level await never finished.");
}

static void append_signals(GString *text, const struct loop *loop) {
  struct lens end = {.loop = loop, .at = loop_last_moment(loop)};
  g_auto(listing_t) ready = queues_ready(end, QUEUE_SET(QUEUE_POLL), 1);
  uint32_t id = listing_id(&ready, 0);
  if (state_is_of_type(loop, id, ORIGIN_SIGNAL) && state_title(end, id))
    g_string_append_printf(
        text, " %s had arrived, but a listener keeps no process alive, so %s never ran.",
        state_title(end, id)->text, label_of_step(loop, id).text);
}

static GString *left_undone(const struct loop *loop) {
  GString *text = g_string_new(NULL);
  if (findings_ended_by_itself(loop)) {
    append_awaits(text, loop);
    append_signals(text, loop);
  }
  return text;
}

bool ending_is_untimely(const struct loop *loop) {
  g_autoptr(GString) undone = left_undone(loop);
  return undone->len > 0;
}

char *ending_tell(const struct loop *loop) {
  g_autofree char *how = tell_how(loop);
  GString *text = g_string_prepend(left_undone(loop), how);
  loop_story_unwatched(text, loop, " ");
  return g_string_free(text, false);
}

char *ending_of_run(const struct loop *first) {
  g_autoptr(GPtrArray) loops = loops_numbered(first);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < loops->len; i++) {
    const struct loop *loop = loops->pdata[i];
    bool has_failed = loop->last_error && loop->exit_status;
    g_autofree char *how =
        loop != first && (has_failed || ending_is_untimely(loop)) ? tell_how(loop) : NULL;
    g_autoptr(GString) undone = left_undone(loop);
    if (how)
      g_string_append_printf(text, "In %s: %s%s\n", loop_story_name(loop).text, how, undone->str);
  }
  g_autofree char *own = ending_tell(first);
  return g_string_free(g_string_append(text, own), false);
}
