#include "source/lesson.h"

#include "base/sorted.h"

#include <string.h>

/* The text of the line if it is a lesson's comment, or NULL. */
static char *comment_on(const struct source *source, uint32_t line) {
  uint32_t length;
  const char *text = source_line(source, line, &length);
  size_t indent = strspn(text, " \t");
  if (indent + 3 > length || strncmp(text + indent, LESSON_COMMENT, 3) != 0)
    return NULL;
  return g_strstrip(g_strndup(text + indent + 3, length - indent - 3));
}

static void append_words(char **paragraph, const char *words) {
  char *longer = *paragraph ? g_strjoin(" ", *paragraph, words, NULL) : g_strdup(words);
  g_free(*paragraph);
  *paragraph = longer;
}

struct reader {
  const struct source *source;
  struct lesson *lesson;
  uint32_t line;
  char *caption;    /* for the next line of code */
  char **paragraph; /* that a plain comment continues; NULL after one that was not understood */
};

static const char *const known_words[] = {"Title", "View", "Moral", "Prints", "Steps", NULL};

/* The `Word` of `Word: …`, or NULL if that is prose: in a caption, or with a small letter, it is,
 * unless it is one of ours. */
static char *leading_word(const char *comment, bool is_in_caption) {
  size_t length = 0;
  while (g_ascii_isalpha(comment[length]))
    length++;
  if (length == 0 || comment[length] != ':')
    return NULL;
  g_autofree char *word = g_strndup(comment, length);
  g_autofree char *capitalized = g_ascii_strdown(word, -1);
  *capitalized = g_ascii_toupper(*word);
  return g_strv_contains(known_words, capitalized) || (!is_in_caption && g_ascii_isupper(*word))
             ? g_steal_pointer(&word)
             : NULL;
}

static void report(struct reader *reader, const char *what, const char *text, const char *choices) {
  g_ptr_array_add(reader->lesson->mistakes,
                  g_strdup_printf("%s:%u: “%s” is no %s, and is left out; write %s.",
                                  reader->source->name, reader->line, text, what, choices));
}

static void read_comment(struct reader *reader, const char *comment) {
  struct lesson *lesson = reader->lesson;
  g_autofree char *word = leading_word(comment, reader->paragraph == &reader->caption);
  if (!word) {
    if (reader->paragraph && *comment)
      append_words(reader->paragraph, comment);
    return;
  }
  g_autofree char *rest = g_strstrip(g_strdup(comment + strlen(word) + 1));
  if (g_str_equal(word, "Title")) {
    append_words(&lesson->title, rest);
    reader->paragraph = &lesson->introduction;
  } else if (g_str_equal(word, "Moral")) {
    append_words(&lesson->moral, rest);
    reader->paragraph = &lesson->moral;
  } else if (g_str_equal(word, "View")) {
    lesson->has_level = level_parse(rest, &lesson->level);
    if (!lesson->has_level)
      report(reader, "view", rest, LEVEL_NAMES);
  } else if (!g_strv_contains(known_words, word)) { /* the others are for a test to check */
    report(reader, "keyword", word, "Title, View or Moral");
    reader->paragraph = NULL;
  }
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
  lesson->mistakes = g_ptr_array_new_with_free_func(g_free);

  bool is_lesson = lesson_is(source);
  struct reader reader = {source, lesson, .paragraph = &reader.caption};
  bool follows_comment = false;
  for (uint32_t line = 1; line <= source_line_count(source); line++) {
    g_autofree char *comment = is_lesson ? comment_on(source, line) : NULL;
    uint32_t length;
    source_line(source, line, &length);
    if (comment) {
      reader.line = line;
      read_comment(&reader, comment);
    } else {
      if (length > 0 || !follows_comment)
        g_array_append_val(lesson->shown_lines, line);
      if (reader.caption)
        g_hash_table_insert(lesson->captions, GUINT_TO_POINTER(line),
                            g_steal_pointer(&reader.caption));
      reader.paragraph = &reader.caption;
    }
    follows_comment = comment != NULL;
  }
  if (reader.caption)
    g_ptr_array_add(lesson->mistakes,
                    g_strdup_printf("%s:%u: no code follows “%s”, so it is left out.", source->name,
                                    reader.line, reader.caption));
  g_free(reader.caption);
  return lesson;
}

static void free_lesson(gpointer data) {
  struct lesson *lesson = data;
  g_free(lesson->title);
  g_free(lesson->introduction);
  g_free(lesson->moral);
  g_hash_table_unref(lesson->captions);
  g_array_unref(lesson->shown_lines);
  g_ptr_array_unref(lesson->mistakes);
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

enum level lesson_level(const struct source *source, enum level otherwise) {
  return source && lesson_is(source) && lesson_of(source)->has_level ? lesson_of(source)->level
                                                                     : otherwise;
}

const char *lesson_caption(const struct source *source, uint32_t line) {
  return g_hash_table_lookup(lesson_of(source)->captions, GUINT_TO_POINTER(line));
}

void lesson_set_caption(const struct source *source, uint32_t line, const char *caption) {
  g_hash_table_insert(lesson_of(source)->captions, GUINT_TO_POINTER(line),
                      *caption ? g_strdup(caption) : NULL);
}
