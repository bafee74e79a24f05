#include "source/revision.h"

#include "base/diff.h"
#include "source/lesson.h"

struct revision {
  char **before, **after; /* lines */
  const struct source *source;
  guint *twins, *twins_of_earlier;
  guint lines_before;
  GHashTable *captions; /* each that has been met → the set of lines that it was written for */
};

/* Indentation, and the way that lines end, are no change. */
static char **lines_of(const struct source *source) {
  char **lines = g_new0(char *, source_line_count(source) + 1);
  for (uint32_t line = 1; line <= source_line_count(source); line++) {
    uint32_t length;
    const char *text = source_line(source, line, &length);
    lines[line - 1] = g_strstrip(g_strndup(text, length));
  }
  return lines;
}

static void note_captions(struct revision *revision, const struct source *source, char **lines) {
  for (uint32_t line = 1; lines[line - 1]; line++) {
    const char *caption = lesson_caption(source, line);
    if (!caption)
      continue;
    if (!g_hash_table_contains(revision->captions, caption))
      g_hash_table_insert(revision->captions, g_strdup(caption),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
    g_hash_table_add(g_hash_table_lookup(revision->captions, caption), g_strdup(lines[line - 1]));
  }
}

/* A caption whose line was removed has run together with the next. */
static void drop_stale_caption(const struct revision *revision, uint32_t line) {
  const char *text = revision->after[line - 1];
  g_autoptr(GString) caption = g_string_new(lesson_caption(revision->source, line));
  GHashTable *own_lines = g_hash_table_lookup(revision->captions, caption->str);
  if (caption->len == 0 || (own_lines && g_hash_table_contains(own_lines, text)))
    return;
  GHashTableIter each;
  g_hash_table_iter_init(&each, revision->captions);
  for (gpointer known, lines; g_hash_table_iter_next(&each, &known, &lines);)
    if (!g_hash_table_contains(lines, text))
      g_string_replace(caption, known, "", 1);
  lesson_set_caption(revision->source, line, g_strstrip(caption->str));
}

struct revision *revision_new(const struct source *source) {
  struct revision *revision = g_new0(struct revision, 1);
  revision->before = lines_of(source);
  revision->captions =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
  note_captions(revision, source, revision->before);
  return revision;
}

static void forget_comparison(struct revision *revision) {
  g_clear_pointer(&revision->after, g_strfreev);
  g_clear_pointer(&revision->twins, g_free);
  g_clear_pointer(&revision->twins_of_earlier, g_free);
  revision->source = NULL;
}

void revision_free(struct revision *revision) {
  forget_comparison(revision);
  g_strfreev(revision->before);
  g_hash_table_unref(revision->captions);
  g_free(revision);
}

void revision_advance(struct revision *revision) {
  note_captions(revision, revision->source, revision->after);
  g_strfreev(revision->before);
  revision->before = g_steal_pointer(&revision->after);
  forget_comparison(revision);
}

void revision_compare(struct revision *revision, const struct source *source) {
  forget_comparison(revision);
  revision->source = source;
  revision->after = lines_of(source);
  revision->twins = diff_twins(revision->before, revision->after);
  revision->lines_before = g_strv_length(revision->before);
  revision->twins_of_earlier = g_new0(guint, revision->lines_before + 1);
  for (guint line = 1; revision->after[line - 1]; line++) {
    revision->twins_of_earlier[revision->twins[line - 1]] = line;
    drop_stale_caption(revision, line);
  }
}

uint32_t revision_earlier_line(const struct revision *revision, uint32_t line) {
  return line - 1 < source_line_count(revision->source) ? revision->twins[line - 1] : 0;
}

bool revision_has_kept(const struct revision *revision, uint32_t earlier_line) {
  return earlier_line - 1 < revision->lines_before && revision->twins_of_earlier[earlier_line] != 0;
}

static bool is_narration(const char *line) {
  return g_str_has_prefix(line, LESSON_COMMENT);
}

gunichar revision_mark(const struct revision *revision, const struct source *source,
                       uint32_t line) {
  if (!revision || source != revision->source)
    return ' ';
  uint32_t earlier = revision_earlier_line(revision, line);
  if (earlier == 0)
    return '+';
  uint32_t above = line - 1;
  while (above > 0 && is_narration(revision->after[above - 1]))
    above--;
  if (above > 0 && !revision_earlier_line(revision, above))
    return ' '; /* what was there has been replaced */
  for (uint32_t gone = revision_earlier_line(revision, above) + 1; gone < earlier; gone++)
    if (!is_narration(revision->before[gone - 1]))
      return '-';
  return ' ';
}
