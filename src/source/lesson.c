#include "source/lesson.h"

#include "base/sorted.h"

#include <string.h>

/* The text of the line if it is a lesson's comment, or NULL. */
static char *comment_on(const struct source *source, uint32_t line) {
  uint32_t length;
  const char *text = source_line(source, line, &length);
  size_t indent = strspn(text, " \t");
  if (indent + 3 > length || strncmp(text + indent, "///", 3) != 0)
    return NULL;
  return g_strstrip(g_strndup(text + indent + 3, length - indent - 3));
}

static void append_words(char **paragraph, const char *words) {
  char *longer = *paragraph ? g_strjoin(" ", *paragraph, words, NULL) : g_strdup(words);
  g_free(*paragraph);
  *paragraph = longer;
}

/* Adds the comment to the paragraph that it starts or continues, and returns that paragraph. */
static char **read_comment(struct lesson *lesson, const char *comment, char **paragraph) {
  const char *colon = strchr(comment, ':');
  if (g_str_has_prefix(comment, "Title:")) {
    append_words(&lesson->title, colon + 1 + (colon[1] == ' '));
    return &lesson->introduction;
  }
  if (g_str_has_prefix(comment, "Moral:")) {
    append_words(&lesson->moral, colon + 1 + (colon[1] == ' '));
    return &lesson->moral;
  }
  /* These two are expectations for a test to check. */
  if (!g_str_has_prefix(comment, "Prints:") && !g_str_has_prefix(comment, "Steps:"))
    append_words(paragraph, comment);
  return paragraph;
}

bool lesson_is(const struct source *source) {
  for (uint32_t line = 1; line <= 2; line++) { /* the first may be a shebang */
    g_autofree char *comment = comment_on(source, line);
    if (comment && g_str_has_prefix(comment, "Title:"))
      return true;
  }
  return false;
}

static struct lesson *read_lesson(const struct source *source) {
  struct lesson *lesson = g_new0(struct lesson, 1);
  lesson->captions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  lesson->shown_lines = g_array_new(false, false, sizeof(uint32_t));

  bool is_lesson = lesson_is(source);
  g_autofree char *caption = NULL;
  char **paragraph = &caption;
  bool follows_comment = false;
  for (uint32_t line = 1; line <= source_line_count(source); line++) {
    g_autofree char *comment = is_lesson ? comment_on(source, line) : NULL;
    uint32_t length;
    source_line(source, line, &length);
    if (comment) {
      paragraph = read_comment(lesson, comment, paragraph);
    } else {
      if (length > 0 || !follows_comment)
        g_array_append_val(lesson->shown_lines, line);
      if (caption)
        g_hash_table_insert(lesson->captions, GUINT_TO_POINTER(line), g_steal_pointer(&caption));
      paragraph = &caption;
    }
    follows_comment = comment != NULL;
  }
  return lesson;
}

static void free_lesson(gpointer data) {
  struct lesson *lesson = data;
  g_free(lesson->title);
  g_free(lesson->introduction);
  g_free(lesson->moral);
  g_hash_table_unref(lesson->captions);
  g_array_unref(lesson->shown_lines);
  g_free(lesson);
}

const struct lesson *lesson_of(const struct source *source) {
  struct lesson *lesson = g_dataset_get_data(source, "lesson");
  if (!lesson) {
    lesson = read_lesson(source);
    g_dataset_set_data_full(source, "lesson", lesson, free_lesson);
  }
  return lesson;
}

uint32_t lesson_line_number(const struct source *source, uint32_t line) {
  if (!source || !lesson_is(source))
    return line;
  return MAX(count_up_to(lesson_of(source)->shown_lines, 0, line), 1);
}
