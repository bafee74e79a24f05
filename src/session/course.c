#include "session/course.h"

#include "runtime/installation.h"
#include "runtime/runtimes.h"
#include "source/lesson.h"

#include <string.h>

static void free_demo(gpointer data) {
  struct demo *demo = data;
  g_free(demo->name);
  g_free(demo->source_path);
  g_free(demo);
}

GPtrArray *course_load(GError **error) {
  g_autofree char *directory = installation_data_file("demos");
  g_autofree char *list_path = g_build_filename(directory, "course", NULL);
  g_autofree char *list = NULL;
  if (!g_file_get_contents(list_path, &list, NULL, error))
    return NULL;
  GPtrArray *course = g_ptr_array_new_with_free_func(free_demo);
  g_auto(GStrv) files = g_strsplit(g_strstrip(list), "\n", -1);
  for (char **file = files; *file; file++) {
    struct demo *demo = g_new(struct demo, 1);
    *demo = (struct demo){.name = g_strndup(*file, strcspn(*file, ".")),
                          .source_path = g_build_filename(directory, *file, NULL),
                          .runtime = runtime_for_source(*file)};
    g_ptr_array_add(course, demo);
  }
  return course;
}

int course_find(const GPtrArray *course, const char *name) {
  for (guint i = 0; i < course->len; i++)
    if (g_strcmp0(((const struct demo *)course->pdata[i])->name, name) == 0)
      return (int)i;
  return -1;
}

char *demo_title(const struct demo *demo) {
  g_autofree char *text = NULL;
  gsize length;
  if (!g_file_get_contents(demo->source_path, &text, &length, NULL))
    return g_strdup("(its file is missing)");
  struct source *source = source_new(demo->source_path, text, length);
  char *title = g_strdup(lesson_of(source)->title ? lesson_of(source)->title : "");
  source_free(source);
  return title;
}
