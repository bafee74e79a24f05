/* `print`: a row for each step, and under it what the step printed. */
#include "export/export.h"

#include "model/queues.h"
#include "words/alive.h"
#include "words/ending.h"
#include "words/label.h"
#include "words/loop_story.h"
#include "words/promise_names.h"
#include "words/reason.h"
#include "words/text.h"

#include <string.h>

enum { INDENT = 32, MOST_LISTED = 20 };

static void write_printable(GString *out, const char *text) {
  g_autofree char *printable = text_printable(text, -1);
  g_string_append(out, printable);
}

static void write_output(GString *out, const struct exported_step *step) {
  if (step->pieces->len == 0)
    return;
  g_autoptr(GString) bytes = steps_output(step, 0);
  g_autofree char *text = text_printable(bytes->str, (gssize)bytes->len);
  for (const char *line = text; *line;) {
    int length = (int)strcspn(line, "\n");
    g_string_append_printf(out, "%*s| %.*s\n", INDENT, "", length, line);
    line += length + (line[length] == '\n');
  }
}

/* Frees the remark, which may be NULL. */
static void write_remark(GString *out, char *remark) {
  if (remark && *remark) {
    g_string_append_printf(out, "%*s", INDENT, "");
    write_printable(out, remark);
    g_string_append_c(out, '\n');
  }
  g_free(remark);
}

static void write_queue(GString *out, struct lens lens, const char *name, unsigned queues,
                        bool waiting, uint32_t limit) {
  g_autoptr(GPtrArray) labels = export_labels(lens, queues, waiting, limit ? limit : MOST_LISTED);
  if (labels->len == 0)
    return;
  g_ptr_array_add(labels, NULL);
  g_autofree char *list = g_strjoinv("  ", (char **)labels->pdata);
  write_remark(out, g_strdup_printf("%s: %s", name, list));
}

static void write_values(GString *out, const struct exported_step *step) {
  const struct loop *loop = step->lens.loop;
  g_autoptr(GArray) variables = export_variables(step);
  for (guint i = 0; variables && i < variables->len; i++) {
    const struct exported_variable *each = &g_array_index(variables, struct exported_variable, i);
    if (each->is_used && !text_is_code(each->value))
      write_remark(out, g_strdup_printf("%s = %s", each->name, each->value));
  }
  g_autoptr(GArray) settled = export_settled(step);
  for (guint i = 0; i < settled->len; i++) {
    uint32_t promise = g_array_index(settled, uint32_t, i);
    write_remark(out, g_strdup_printf("“%s” is %s", promise_label(loop, promise).text,
                                      promise_outcome(loop, promise).text));
  }
}

void text_write_step(GString *out, const struct exported_step *step,
                     const struct export_options *options) {
  const struct loop *loop = step->lens.loop;
  const struct occurrence *occurrence = loop_occurrence(loop, step->id);
  if (step->number == 1)
    g_string_append(out, "step  turn  phase    queue      callback\n");
  if (step->changes_loop)
    write_printable(out, label_format("      -- %s\n", loop_story_name(loop).text).text);
  g_string_append_printf(out, "%4u  %4u  %-8s %-9s  ", step->number, state_turn(step->lens),
                         phase_name(loop_moment(loop, occurrence->begun)->phase),
                         queue_name(occurrence->queue));
  write_printable(out, label_of_step(loop, step->id).text);
  struct label place = label_of_own_place(loop, step->id);
  if (occurrence->is_users && *place.text)
    write_printable(out, label_format("  (%s)", place.text).text);
  g_string_append(out, occurrence->is_users ? "\n" : "  (internal)\n");

  write_remark(out, g_strdup(label_of_result(loop, step->id).text));
  write_remark(out, reason_for_race(step->lens, step->id));
  write_remark(out, reason_for_lateness(loop, step->id));
  write_output(out, step);
  if (options->values)
    write_values(out, step);
  if (!options->queues)
    return;
  for (int i = 0; i < QUEUES_LISTED; i++)
    write_queue(out, step->lens, queue_name(queues_in_order[i]), QUEUE_SET(queues_in_order[i]),
                false, options->most_listed);
  write_queue(out, step->lens, "waiting", QUEUES_ALL, true, options->most_listed);
}

static char *alive_in_each(const struct loop *first) {
  g_autoptr(GPtrArray) loops = loops_numbered(first);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < loops->len && first->cut != CUT_NONE; i++) {
    const struct loop *loop = loops->pdata[i];
    if (loop->cut != first->cut)
      continue;
    g_autofree char *alive =
        alive_answer((struct lens){.loop = loop, .at = loop_last_moment(loop)});
    if (loop != first)
      g_string_append_printf(text, "In %s:\n", loop_story_name(loop).text);
    g_string_append(text, alive);
  }
  return g_string_free(text, false);
}

void text_write_end(GString *out, struct step_cursor *cursor) {
  struct exported_step rest = steps_rest(cursor);
  write_output(out, &rest);
  g_autofree char *ending = ending_of_run(cursor->loop);
  g_autofree char *alive = alive_in_each(cursor->loop);
  g_autofree char *text = g_strconcat(ending, "\n", alive, NULL);
  write_printable(out, text);
}
