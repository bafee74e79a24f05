/* A worksheet in GitHub's Markdown: the source, and a table of its steps. */
#include "export/export.h"

#include "export/handout_calls.h"
#include "export/markdown.h"
#include "model/queues.h"
#include "source/lesson.h"
#include "words/ending.h"
#include "words/label.h"
#include "words/narration.h"
#include "words/reason.h"
#include "words/text.h"

#include <string.h>

#define TABLE_START "\n| Step | Callback | Queue"
#define TABLE_END " afterwards | Output | Reason |\n"
#define IN(level) (1U << LEVEL_##level)
#define IN_ALL (IN(BASIC) | IN(TASKS) | IN(PHASES))

enum { MOST_LISTED = 8, MOST_OFFERED = 30, MOST_OUTPUT_LINES = 20, LONGEST_OUTPUT_LINE = 200 };

static const struct column {
  const char *title;
  unsigned levels;
  const char *asks_for;
} columns[] = {
    {"Callback", IN_ALL, "what runs."},
    {"Queue", IN(TASKS),
     "the one that it comes from: the microtask queue, the task queue or none."},
    {"Queue", IN(PHASES),
     "the one that it comes from: nextTick, promise, or that of a phase; main for the script."},
    {"Phase", IN(PHASES),
     "where the loop is, such as timers, poll or check; main before it has started."},
    {"Queue afterwards", IN(BASIC),
     "what is in the queue when it has finished, and what still waits."},
    {"Queues afterwards", IN(TASKS) | IN(PHASES),
     "what is in each when it has finished, and what still waits."},
    {"Output", IN_ALL, "what it prints."},
    {"Reason", IN_ALL, "why it runs now, and not sooner or later."},
    {0},
};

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
    markdown_code(out, source->name);
    g_string_append(out, "\n\n");
  }
  g_autofree char *fence = markdown_fence_for(listing->str, 3);
  g_string_append_printf(out, "%s%s\n%s%s\n\n", fence, source->is_c ? "c" : "js", listing->str,
                         fence);
}

static void write_captions(GString *out, const struct source *source) {
  const struct lesson *lesson = lesson_of(source);
  gsize start = out->len;
  for (guint i = 0; i < lesson->shown_lines->len; i++) {
    const char *caption = lesson_caption(source, g_array_index(lesson->shown_lines, uint32_t, i));
    if (caption) {
      g_string_append_printf(out, "- Line %u: ", i + 1);
      markdown_prose(out, caption);
      g_string_append_c(out, '\n');
    }
  }
  g_string_append(out, out->len > start ? "\n" : "");
}

static void write_queue(GString *cell, struct lens lens, const char *name, unsigned queues,
                        bool waiting) {
  g_autoptr(GPtrArray) labels = export_labels(lens, queues, waiting, MOST_LISTED);
  if (labels->len > 0)
    g_string_append_printf(cell, "%s%s:", cell->len ? "<br>" : "", name);
  for (guint i = 0; i < labels->len; i++)
    markdown_code(g_string_append_c(cell, ' '), labels->pdata[i]);
}

static void write_queues(GString *out, struct lens lens) {
  g_autoptr(GString) cell = g_string_new(NULL);
  if (lens.level == LEVEL_BASIC)
    write_queue(cell, lens, "queue", QUEUES_ALL, false);
  if (lens.level == LEVEL_TASKS) {
    write_queue(cell, lens, "microtasks", QUEUES_MICRO, false);
    write_queue(cell, lens, "tasks", QUEUES_MACRO, false);
  }
  for (int i = 0; lens.level == LEVEL_PHASES && i < QUEUES_LISTED; i++)
    write_queue(cell, lens, queue_name(queues_in_order[i]), QUEUE_SET(queues_in_order[i]), false);
  write_queue(cell, lens, "waiting", QUEUES_ALL, true);
  g_string_append(out, cell->len ? cell->str : lens.level == LEVEL_BASIC ? "empty" : "all empty");
}

static void write_output(GString *out, const struct exported_step *step) {
  g_autoptr(GString) bytes = steps_output(step, 0);
  gssize length = (gssize)MIN(bytes->len, (gsize)(MOST_OUTPUT_LINES + 1) * LONGEST_OUTPUT_LINE * 4);
  g_autofree char *text = text_printable(bytes->str, length);
  const char *rest = text;
  for (int row = 0; *rest && row < MOST_OUTPUT_LINES; row++) {
    size_t bytes_in_line = strcspn(rest, "\n");
    glong characters = MIN(g_utf8_strlen(rest, (gssize)bytes_in_line), LONGEST_OUTPUT_LINE);
    g_autofree char *line = g_utf8_substring(rest, 0, characters);
    markdown_code(g_string_append(out, row ? "<br>" : ""), line);
    rest += strlen(line);
    rest += *rest == '\n';
  }
  if (*rest)
    g_string_append(out, "<br>(and more)");
}

static void write_row(GString *out, const struct exported_step *step) {
  struct lens lens = step->lens;
  const struct occurrence *occurrence = loop_occurrence(lens.loop, step->id);
  bool is_queued = QUEUE_SET(occurrence->queue) & QUEUES_ALL;
  markdown_code(out, label_of_step(lens.loop, step->id).text);
  if (lens.level == LEVEL_PHASES)
    g_string_append_printf(out, " | %s | %s", queue_name(occurrence->queue),
                           phase_name(loop_moment(lens.loop, occurrence->begun)->phase));
  else if (lens.level == LEVEL_TASKS)
    g_string_append_printf(out, " | %s",
                           is_queued ? label_of_queue(lens, occurrence->queue).text : "none");
  write_queues(g_string_append(out, " | "), lens);
  write_output(g_string_append(out, " | "), step);
  g_autofree char *rule = reason_for_step(lens, step->id);
  g_autofree char *race = reason_for_race(lens, step->id);
  g_autofree char *reason = g_strjoin(" ", rule, race, NULL);
  markdown_prose(g_string_append(out, " | "), reason);
}

static int compare_texts(gconstpointer a, gconstpointer b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

/* In the order of the alphabet, which gives nothing away. */
static void write_callbacks(GString *out, struct lens lens) {
  const GArray *steps = state_steps(lens);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (uint32_t i = 0; steps->len <= MOST_OFFERED && i < steps->len; i++)
    g_ptr_array_add(names, g_strdup(label_of_step(lens.loop, state_step_id(steps, i)).text));
  g_ptr_array_sort(names, compare_texts);
  for (guint i = 0; i < names->len; i++)
    markdown_code(g_string_append(out, i ? ", " : " Choose from "), names->pdata[i]);
  g_string_append(out, names->len ? "." : "");
}

static void write_instructions(GString *out, struct lens lens) {
  g_string_append(out, "Without running the code, fill in a row for each step: for the script "
                       "itself, and then for each callback in the order in which they run.\n\n");
  for (const struct column *column = columns; column->title; column++) {
    if (!(column->levels & 1U << lens.level))
      continue;
    g_string_append_printf(out, "- **%s**: %s", column->title, column->asks_for);
    if (column == columns)
      write_callbacks(out, lens);
    g_string_append_c(out, '\n');
  }
  g_string_append_c(out, '\n');
}

static void write_cells(GString *out, enum level level, const char *filling) {
  for (const struct column *column = columns; column->title; column++)
    if (column->levels & 1U << level)
      g_string_append_printf(out, " %s |", filling ? filling : column->title);
}

static void write_steps(GString *out, struct lens lens, const struct export_options *options) {
  if (options->blank)
    write_instructions(out, lens);
  write_cells(g_string_append(out, "| Step |"), lens.level, NULL);
  write_cells(g_string_append(out, "\n| ---: |"), lens.level, "---");
  g_auto(step_cursor_t) cursor = {.loop = lens.loop, .internals = lens.internals};
  for (struct exported_step step; steps_next(&cursor, &step);) {
    step.lens.level = lens.level;
    g_string_append_printf(out, "\n| %u |", step.number);
    if (options->blank) {
      write_cells(out, lens.level, "");
    } else {
      write_row(g_string_append_c(out, ' '), &step);
      g_string_append(out, " |");
    }
    if (options->progress)
      options->progress((double)step.number / state_steps(lens)->len);
  }
  g_string_append(out, "\n\n");
}

bool handout_recognizes(const char *bytes, size_t length) {
  return length > 2 && memcmp(bytes, "# ", 2) == 0 &&
         memmem(bytes, length, TABLE_START, strlen(TABLE_START)) &&
         memmem(bytes, length, TABLE_END, strlen(TABLE_END));
}

void handout_write(struct document *handout, const struct loop *loop,
                   const struct export_options *options) {
  GString *out = handout->text;
  struct lens lens = {.loop = loop, .internals = options->internals, .level = options->level};
  const struct lesson *lesson =
      loop->main_source ? lesson_of(loop->main_source) : &(struct lesson){0};
  markdown_paragraph(g_string_append(out, "# "), narration_title(loop, "Event loop"));
  markdown_paragraph(out, lesson->introduction);
  markdown_paragraph(out, loop->start_flags & START_JSDOM
                              ? "This ran on Node with jsdom, and not in a browser."
                              : NULL);
  document_add_callbacks_sources(handout, loop, options->internals);
  for (guint i = 0; i < handout->sources->len; i++) {
    write_source(out, handout->sources->pdata[i], handout->sources->len > 1);
    if (!options->blank)
      write_captions(out, handout->sources->pdata[i]);
  }
  if (!options->blank)
    document_add_promises_sources(handout, loop);

  write_steps(out, lens, options);
  handout_calls_write(handout, lens, options->blank);
  g_autofree char *ending = ending_tell(loop);
  markdown_paragraph(out, options->blank && loop->cut == CUT_NONE ? NULL : ending);
  markdown_paragraph(out, options->blank ? NULL : lesson->moral);
  g_string_truncate(out, out->len - 1);
}
