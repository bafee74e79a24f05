#include "session/course.h"

#include "base/failure.h"
#include "runtime/installation.h"
#include "runtime/runtimes.h"
#include "session/text_file.h"
#include "source/lesson.h"

#include <stdlib.h>
#include <string.h>

#define LIST_NAME "course"

static const char *const endings[] = {".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".c", NULL};

static void free_unit(gpointer data) {
  struct unit *unit = data;
  g_free(unit->name);
  g_free(unit->path);
  g_free(unit->target);
  g_free(unit->chapter);
  g_clear_pointer(&unit->source, source_free);
  g_free(unit);
}

void course_free(struct course *course) {
  g_free(course->name);
  g_ptr_array_unref(course->units);
  g_ptr_array_unref(course->mistakes);
  g_free(course);
}

static const char *ending_of(const char *file) {
  const char *dot = strrchr(file, '.');
  return dot && g_strv_contains(endings, dot) ? dot : NULL;
}

static struct unit *new_unit(const struct course *course, const char *directory, const char *file,
                             const char *chapter) {
  struct unit *unit = g_new(struct unit, 1);
  *unit = (struct unit){.name = ending_of(file) ? g_strndup(file, (gsize)(ending_of(file) - file))
                                                : g_strdup(file),
                        .path = g_canonicalize_filename(file, directory),
                        .chapter = g_strdup(chapter),
                        .runtime = runtime_for_source(file)};
  unit->target = course->name ? g_strdup(unit->path) : g_strconcat(DEMO_PREFIX, unit->name, NULL);
  return unit;
}

static struct source *read_source(const char *path, GError **error) {
  g_autoptr(GString) text = text_file_read(path, error);
  return text ? source_new(path, text->str, text->len) : NULL;
}

static bool is_file_in(const char *directory, const char *file) {
  g_autofree char *path = g_canonicalize_filename(file, directory);
  return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The list may name a lesson as `loopscope demos` does, without its ending. */
static char *find_file(const char *directory, const char *name) {
  char *file = g_strdup(name);
  for (const char *const *ending = endings; file && !is_file_in(directory, file); ending++) {
    g_free(file);
    file = *ending ? g_strconcat(name, *ending, NULL) : NULL;
  }
  return file;
}

static bool follow_list(struct course *course, const char *directory, const struct source *list,
                        GError **error) {
  g_autofree char *chapter = NULL;
  for (uint32_t line = 1; line <= source_line_count(list); line++) {
    uint32_t length;
    const char *start = source_line(list, line, &length);
    g_autofree char *text = g_strstrip(g_strndup(start, length));
    if (*text == '#') {
      g_free(chapter);
      chapter = g_strdup(text + strspn(text, "# \t"));
    } else if (*text) {
      g_autofree char *file = find_file(directory, text);
      if (!file)
        return fail(error, "%s:%u: there is no file “%s”; a chapter's line starts with #",
                    list->path, line, text);
      g_ptr_array_add(course->units, new_unit(course, directory, file, chapter));
    }
  }
  return course->units->len > 0 || fail(error, "%s names no lesson", list->path);
}

static bool read_list(struct course *course, const char *directory, GError **error) {
  g_autofree char *path = g_build_filename(directory, LIST_NAME, NULL);
  struct source *list = read_source(path, error);
  bool is_read = list && follow_list(course, directory, list, error);
  g_clear_pointer(&list, source_free);
  return is_read;
}

/* As a file manager has them: 2 comes before 10. */
static int compare_units(gconstpointer left, gconstpointer right) {
  g_autofree char *first =
      g_utf8_collate_key_for_filename((*(struct unit *const *)left)->source->name, -1);
  g_autofree char *second =
      g_utf8_collate_key_for_filename((*(struct unit *const *)right)->source->name, -1);
  return strcmp(first, second);
}

static bool find_lessons(struct course *course, const char *directory, GError **error) {
  g_autoptr(GDir) files = g_dir_open(directory, 0, error);
  if (!files)
    return false;
  for (const char *file; (file = g_dir_read_name(files)) != NULL;) {
    if (*file == '.' || !ending_of(file) || !is_file_in(directory, file))
      continue;
    g_autoptr(GError) unread = NULL;
    struct unit *unit = new_unit(course, directory, file, NULL);
    unit->source = read_source(unit->path, &unread);
    if (unread)
      g_ptr_array_add(course->mistakes, g_strdup(unread->message));
    if (unit->source && lesson_is(unit->source))
      g_ptr_array_add(course->units, unit);
    else
      free_unit(unit);
  }
  g_ptr_array_sort(course->units, compare_units);
  if (course->units->len == 0 && course->mistakes->len > 0)
    return fail(error, "%s", (char *)course->mistakes->pdata[0]);
  return course->units->len > 0 ||
         fail(error,
              "%s is a directory with no lessons: name the file to run, or start a lesson with "
              "`/// Title:`",
              directory);
}

struct course *course_load(const char *directory, GError **error) {
  g_autofree char *folder =
      directory ? realpath(directory, NULL) : installation_data_file("", "demos");
  if (!folder || (directory && !g_file_test(folder, G_FILE_TEST_IS_DIR))) {
    fail(error, "there is no directory %s", directory);
    return NULL;
  }
  g_autoptr(course_t) course = g_new(struct course, 1);
  *course = (struct course){.name = directory ? g_filename_display_basename(folder) : NULL,
                            .units = g_ptr_array_new_with_free_func(free_unit),
                            .mistakes = g_ptr_array_new_with_free_func(g_free)};
  bool has_list = !directory || is_file_in(folder, LIST_NAME);
  return (has_list ? read_list : find_lessons)(course, folder, error) ? g_steal_pointer(&course)
                                                                      : NULL;
}

struct course *course_read(const char *directory, GError **error) {
  g_autoptr(course_t) course = course_load(directory, error);
  for (guint i = 0; course && i < course->units->len; i++) {
    struct unit *unit = course->units->pdata[i];
    if (!unit->source && !(unit->source = read_source(unit->path, error)))
      return NULL;
    const GPtrArray *mistakes = lesson_of(unit->source)->mistakes;
    for (guint j = 0; j < mistakes->len; j++)
      g_ptr_array_add(course->mistakes, g_strdup(mistakes->pdata[j]));
  }
  return g_steal_pointer(&course);
}

int course_find(const struct course *course, const char *target) {
  for (int position = 0; position < (int)course->units->len; position++)
    if (g_strcmp0(course_unit(course, position)->target, target) == 0)
      return position;
  return -1;
}

const char *course_title_of(const struct unit *unit) {
  const char *title = lesson_of(unit->source)->title;
  return title && *title ? title : unit->source->name;
}
