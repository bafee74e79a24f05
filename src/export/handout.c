/* A worksheet in GitHub's Markdown: the source, and a table of its steps. Whatever comes from the
 * program stands in a code span or block, where nothing is markup, a link or a mention. */
#include "export/export.h"

#include "model/queues.h"
#include "source/lesson.h"
#include "words/label.h"
#include "words/narration.h"
#include "words/reason.h"
#include "words/text.h"

#include <string.h>

#define TABLE_HEAD "| Step | Callback | Queue | Phase | Queues afterwards | Output | Reason |\n"

enum { MOST_LISTED = 8, MOST_OUTPUT_LINES = 20, LONGEST_OUTPUT_LINE = 200 };

/* Longer than any run of backticks in the text. */
static char *fence_for(const char *text, size_t shortest) {
  for (const char *run = text; (run = strchr(run, '`')) != NULL; run += strspn(run, "`"))
    shortest = MAX(shortest, strspn(run, "`") + 1);
  return g_strnfill(shortest, '`');
}

static void write_code(GString *out, const char *raw) {
  g_autofree char *printable = g_strdelimit(text_printable(raw, -1), "\n", ' ');
  g_autoptr(GString) text = g_string_new(printable);
  /* In a table a bar ends the cell even inside a span. Renderers disagree about a backslash before
   * an escaped bar, so one there is set off by a zero-width space. */
  g_string_replace(text, "\\|", "\\\u200B|", 0);
  g_string_replace(text, "|", "\\|", 0);
  g_autofree char *fence = fence_for(text->str, 1);
  if (text->len == 0)
    return;
  /* A span with a space at both ends loses one from each, unless it has nothing else. */
  bool loses_spaces =
      text->str[0] == ' ' && text->str[text->len - 1] == ' ' && strspn(text->str, " ") < text->len;
  const char *padding = strlen(fence) > 1 || loses_spaces ? " " : "";
  g_string_append_printf(out, "%s%s%s%s%s", fence, padding, text->str, padding, fence);
}

/* Renderers look for addresses, mentions and references after they have undone the escapes. */
static bool could_link(const char *word) {
  g_autofree char *lower = g_ascii_strdown(word, -1);
  const char *hash = strchr(word, '#');
  return strchr(word, '@') || strstr(word, "://") || strstr(lower, "www.") ||
         (hash && (hash == word || !g_ascii_isalnum(hash[-1])));
}

static void write_escaped(GString *out, const char *word) {
  for (const char *at = word; *at; at++) {
    if (strchr("<>&|\\", *at))
      g_string_append_printf(out, "&#%d;", *at);
    else if (strchr("`*_[]#~$!", *at))
      g_string_append_c(g_string_append_c(out, '\\'), *at);
    else
      g_string_append_c(out, *at);
  }
}

/* A sentence may hold labels and a program's text anywhere, so nothing in it is left as markup. */
static void write_prose(GString *out, const char *raw) {
  g_autofree char *text = text_printable(raw, -1);
  g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
  for (char **word = words; *word; word++)
    (could_link(*word) ? write_code : write_escaped)(g_string_append(out, word > words ? " " : ""),
                                                     *word);
}

static void write_source(GString *out, const struct source *source, bool is_named) {
  g_autoptr(GString) listing = g_string_new(NULL);
  const GArray *lines = lesson_of(source)->shown_lines;
  int digits = g_snprintf(NULL, 0, "%u", source_line_count(source));
  for (guint i = 0; i < lines->len; i++) {
    uint32_t line = g_array_index(lines, uint32_t, i);
    uint32_t length;
    const char *text = source_line(source, line, &length);
    g_autofree char *printable = text_printable(text, length);
    g_string_append_printf(listing, "%*u%s%s\n", digits, i + 1, *printable ? "  " : "", printable);
  }
  if (is_named) {
    write_code(out, source->name);
    g_string_append(out, "\n\n");
  }
  g_autofree char *fence = fence_for(listing->str, 3);
  g_string_append_printf(out, "%s%s\n%s%s\n\n", fence, source->is_c ? "c" : "js", listing->str,
                         fence);
}

static void write_queue(GString *cell, struct lens lens, const char *name, unsigned queues,
                        bool waiting) {
  g_autoptr(GPtrArray) labels = export_labels(lens, queues, waiting, MOST_LISTED);
  if (labels->len > 0)
    g_string_append_printf(cell, "%s%s:", cell->len ? "<br>" : "", name);
  for (guint i = 0; i < labels->len; i++)
    write_code(g_string_append_c(cell, ' '), labels->pdata[i]);
}

static void write_queues(GString *out, struct lens lens) {
  g_autoptr(GString) cell = g_string_new(NULL);
  for (int i = 0; i < EXPORTED_QUEUE_COUNT; i++)
    write_queue(cell, lens, queue_name(exported_queues[i]), QUEUE_SET(exported_queues[i]), false);
  write_queue(cell, lens, "waiting", QUEUES_ALL, true);
  g_string_append(out, cell->len ? cell->str : "all empty");
}

static void write_output(GString *out, const struct exported_step *step) {
  g_autoptr(GString) bytes = export_output(step, 0);
  gssize length = (gssize)MIN(bytes->len, (gsize)(MOST_OUTPUT_LINES + 1) * LONGEST_OUTPUT_LINE * 4);
  g_autofree char *text = text_printable(bytes->str, length);
  const char *rest = text;
  for (int row = 0; *rest && row < MOST_OUTPUT_LINES; row++) {
    size_t bytes_in_line = strcspn(rest, "\n");
    glong characters = MIN(g_utf8_strlen(rest, (gssize)bytes_in_line), LONGEST_OUTPUT_LINE);
    g_autofree char *line = g_utf8_substring(rest, 0, characters);
    write_code(g_string_append(out, row ? "<br>" : ""), line);
    rest += strlen(line);
    rest += *rest == '\n';
  }
  if (*rest)
    g_string_append(out, "<br>(and more)");
}

static void write_row(GString *out, const struct exported_step *step) {
  const struct loop *loop = step->lens.loop;
  const struct occurrence *occurrence = loop_occurrence(loop, step->id);
  write_code(out, label_of_step(loop, step->id).text);
  g_string_append_printf(out, " | %s | %s | ", queue_name(occurrence->queue),
                         phase_name(loop_moment(loop, occurrence->begun)->phase));
  write_queues(out, step->lens);
  write_output(g_string_append(out, " | "), step);
  g_autofree char *rule = reason_for_step(step->lens, step->id);
  g_autofree char *race = reason_for_race(step->lens, step->id);
  g_autofree char *reason = g_strjoin(" ", rule, race, NULL);
  write_prose(g_string_append(out, " | "), reason);
}

static void write_paragraph(GString *out, const char *text) {
  if (text) {
    write_prose(out, text);
    g_string_append(out, "\n\n");
  }
}

bool handout_recognizes(const char *bytes, size_t length) {
  return length > 2 && memcmp(bytes, "# ", 2) == 0 &&
         memmem(bytes, length, TABLE_HEAD, strlen(TABLE_HEAD));
}

void handout_write(struct document *handout, const struct loop *loop,
                   const struct export_options *options) {
  GString *out = handout->text;
  const struct lesson *lesson =
      loop->main_source ? lesson_of(loop->main_source) : &(struct lesson){0};
  write_paragraph(g_string_append(out, "# "), narration_title(loop, "Event loop"));
  write_paragraph(out, lesson->introduction);
  document_add_callbacks_sources(handout, loop, options->internals);
  for (guint i = 0; i < handout->sources->len; i++)
    write_source(out, handout->sources->pdata[i], handout->sources->len > 1);
  if (!options->blank)
    document_add_promises_sources(handout, loop);

  g_string_append(out, TABLE_HEAD "|---:|---|---|---|---|---|---|\n");
  struct step_cursor cursor = {0};
  for (struct exported_step step; export_next_step(&cursor, loop, options->internals, &step);) {
    g_string_append_printf(out, "| %u | ", step.number);
    if (options->blank)
      g_string_append(out, " |  |  |  |  | ");
    else
      write_row(out, &step);
    g_string_append(out, " |\n");
    if (options->progress)
      options->progress((double)step.number / state_steps(step.lens)->len);
  }
  g_string_append_c(out, '\n');
  g_autofree char *ending = reason_for_end(loop);
  write_paragraph(out, options->blank && loop->cut == CUT_NONE ? NULL : ending);
  write_paragraph(out, options->blank ? NULL : lesson->moral);
  g_string_truncate(out, out->len - 1);
}
