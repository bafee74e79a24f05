#include "words/comparison.h"

#include "base/diff.h"
#include "words/label.h"
#include "words/text.h"

#include <string.h>

enum { MOST_STEPS = 20000, MOST_ROWS = 200, ALIKE_BEFORE = 8, MOST_BYTES_SHOWN = 64 << 10 };

struct outline {
  const char *name;
  enum queue queue;
  uint32_t line;       /* in the main source, or 0 */
  uint32_t output_end; /* of all that was printed before the next step */
};

struct comparison {
  GArray *steps; /* struct outline */
  GStringChunk *names;
  GByteArray *output;
  bool has_all_steps, has_ended;
};

/* Whether nothing more can be printed for that step. */
static bool is_over(const struct loop *loop, uint32_t index) {
  return index + 1 < loop->users_steps->len ||
         (index < loop->users_steps->len && loop->has_ended && loop->cut == CUT_NONE);
}

/* It has no name. */
static struct outline outline_of(const struct loop *loop, uint32_t index) {
  uint32_t id = state_step_id(loop->users_steps, index);
  uint32_t next = loop_occurrence(loop, state_step_id(loop->users_steps, index + 1))->begun;
  struct lens end = {.loop = loop, .at = next ? next : loop_last_moment(loop)};
  bool is_in_main = loop_site(loop, label_site(loop, id))->source == loop->main_source;
  return (struct outline){.queue = loop_occurrence(loop, id)->queue,
                          .line = is_in_main && index > 0 ? label_line(loop, id) : 0,
                          .output_end = state_output_length(end)};
}

struct comparison *comparison_new(const struct loop *earlier) {
  struct comparison *comparison = g_new(struct comparison, 1);
  *comparison = (struct comparison){.steps = g_array_new(false, false, sizeof(struct outline)),
                                    .names = g_string_chunk_new(1024),
                                    .output = g_byte_array_sized_new(earlier->output->len + 1),
                                    .has_ended = earlier->has_ended && earlier->cut == CUT_NONE};
  g_byte_array_append(comparison->output, earlier->output->data, earlier->output->len);
  for (uint32_t i = 0; i < MOST_STEPS && is_over(earlier, i); i++) {
    struct outline step = outline_of(earlier, i);
    step.name = g_string_chunk_insert_const(
        comparison->names, label_of_step(earlier, state_step_id(earlier->users_steps, i)).text);
    g_array_append_val(comparison->steps, step);
  }
  comparison->has_all_steps =
      comparison->has_ended && comparison->steps->len == earlier->users_steps->len;
  return comparison;
}

void comparison_free(struct comparison *comparison) {
  g_array_unref(comparison->steps);
  g_string_chunk_free(comparison->names);
  g_byte_array_unref(comparison->output);
  g_free(comparison);
}

static uint32_t bytes_alike(const GByteArray *one, const GByteArray *other) {
  uint32_t count = 0;
  while (count < MIN(one->len, other->len) && one->data[count] == other->data[count])
    count++;
  return count;
}

/* A callback on a changed line is taken for the one that was on a line that is gone. */
static bool is_same_callback(const struct revision *revision, const struct outline *before,
                             const struct outline *now) {
  uint32_t earlier = revision_earlier_line(revision, now->line);
  return before->queue == now->queue &&
         (earlier ? earlier == before->line : !revision_has_kept(revision, before->line));
}

G_GNUC_PRINTF(3, 4)
static struct difference differ(uint32_t moment, uint32_t index, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *how = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return (struct difference){
      moment, g_strdup_printf("The runs first differ at step %u: %s.", index + 1, how)};
}

static struct difference compare_ends(const struct comparison *comparison, const struct loop *loop,
                                      uint32_t index) {
  uint32_t id = state_step_id(loop->users_steps, index);
  bool has_ended = !id && loop->has_ended && loop->cut == CUT_NONE;
  bool had_more = index < comparison->steps->len;
  if (had_more && has_ended)
    return differ(loop_last_moment(loop), index, "%s ran, and now nothing does",
                  g_array_index(comparison->steps, struct outline, index).name);
  if (!had_more && comparison->has_all_steps && id)
    return differ(loop_occurrence(loop, id)->begun, index, "nothing more ran, and now %s does",
                  label_of_step(loop, id).text);
  return (struct difference){
      .sentence =
          has_ended && comparison->has_all_steps
              ? g_strdup("Both runs take the same steps, and print the same.")
              : g_strdup_printf("The runs can be compared for %u step%s%s, and are alike.", index,
                                index == 1 ? "" : "s", loop->has_ended ? "" : " so far")};
}

struct difference comparison_first_difference(const struct comparison *comparison,
                                              const struct revision *revision, struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t alike = bytes_alike(comparison->output, loop->output);
  uint32_t index = 0;
  for (; index < comparison->steps->len && is_over(loop, index); index++) {
    const struct outline *before = &g_array_index(comparison->steps, struct outline, index);
    struct outline now = outline_of(loop, index);
    uint32_t id = state_step_id(loop->users_steps, index);
    const struct occurrence *step = loop_occurrence(loop, id);
    bool is_same = is_same_callback(revision, before, &now);
    if (is_same && before->output_end == now.output_end && alike >= now.output_end)
      continue;
    struct label name = label_of_step(loop, id);
    if (!is_same && (before->queue == now.queue || !g_str_equal(before->name, name.text)))
      return differ(step->begun, index, "%s ran, and now %s does", before->name,
                    label_with_place(loop, id).text);
    if (!is_same)
      return differ(step->begun, index, "%s comes from another queue", name.text);
    uint32_t moment = alike < now.output_end ? state_moment_of_byte(loop, alike) : step->ended;
    return differ(moment ? moment : step->begun, index, "%s prints something else", name.text);
  }
  return compare_ends(comparison, loop, index);
}

/* Where to start: some lines before the first that differs. Counts those that are passed over. */
static uint32_t start_of_interest(const GByteArray *output, uint32_t alike, uint32_t *passed) {
  uint32_t start = alike;
  for (int lines = 0; start > 0 && (output->data[start - 1] != '\n' || lines++ < ALIKE_BEFORE);)
    start--;
  *passed = 0;
  for (uint32_t i = 0; i < start; i++)
    *passed += output->data[i] == '\n';
  return start;
}

/* If there are too many, the last says so. */
static char **lines_from(const GByteArray *output, uint32_t start, const char *last) {
  uint32_t length = MIN(output->len - start, MOST_BYTES_SHOWN);
  g_autofree char *text = text_printable(length ? (const char *)output->data + start : "", length);
  if (g_str_has_suffix(text, "\n"))
    text[strlen(text) - 1] = '\0';
  g_auto(GStrv) lines = g_strsplit(text, "\n", MOST_ROWS + 1);
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  guint count = g_strv_length(lines);
  for (guint i = 0; i < MIN(count, MOST_ROWS); i++)
    g_strv_builder_add(kept, lines[i]);
  if (count > MOST_ROWS || start + length < output->len)
    last = "(and more)";
  if (last || output->len == 0)
    g_strv_builder_add(kept, last ? last : "(nothing)");
  return g_strv_builder_end(kept);
}

static void append_cell(GString *text, const char *line, bool is_marked, int width) {
  g_autoptr(GPtrArray) rows = text_wrap(line, width - 4);
  g_autofree char *cell = g_strconcat(is_marked ? "▍" : " ", rows->len ? rows->pdata[0] : "",
                                      rows->len > 1 ? "…" : "", NULL);
  text_append_padded(text, cell, width);
}

char *comparison_outputs(const struct comparison *comparison, const struct loop *loop, int width) {
  uint32_t passed;
  uint32_t start =
      start_of_interest(loop->output, bytes_alike(comparison->output, loop->output), &passed);
  g_auto(GStrv) before =
      lines_from(comparison->output, start, comparison->has_ended ? NULL : "(it had not ended)");
  g_auto(GStrv) now = lines_from(loop->output, start, loop->has_ended ? NULL : "(still running)");
  g_autofree guint *twins = diff_twins(before, now);
  guint counts[] = {g_strv_length(before), g_strv_length(now)};
  g_autofree bool *is_kept = g_new0(bool, counts[0] + 1);
  for (guint i = 0; i < counts[1]; i++)
    is_kept[twins[i]] = true;

  GString *text = g_string_new(NULL);
  append_cell(text, "Output before", false, width / 2);
  g_string_append(text, " Output now\n");
  if (passed > 0)
    g_string_append_printf(text, " (%u line%s alike)\n", passed, passed == 1 ? "" : "s");
  for (guint i = 0; i < MAX(counts[0], counts[1]); i++) {
    append_cell(text, i < counts[0] ? before[i] : "", i < counts[0] && !is_kept[i + 1], width / 2);
    append_cell(text, i < counts[1] ? now[i] : "", i < counts[1] && !twins[i], width / 2);
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, false);
}
