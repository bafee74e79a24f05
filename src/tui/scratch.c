#include "tui/scratch.h"

#include <glib/gstdio.h>

char *scratch_write(struct scratch *scratch, const char *name, const char *text, GError **error) {
  if (!scratch->directory && !(scratch->directory = g_dir_make_tmp("loopscope-XXXXXX", error)))
    return NULL;
  g_autofree char *path = g_build_filename(scratch->directory, name, NULL);
  for (int copy = 2; g_file_test(path, G_FILE_TEST_EXISTS); copy++) {
    g_free(path);
    path = g_strdup_printf("%s/%d-%s", scratch->directory, copy, name);
  }
  return g_file_set_contents(path, text, -1, error) ? g_steal_pointer(&path) : NULL;
}

char *scratch_finish(struct scratch *scratch) {
  g_autofree char *directory = g_steal_pointer(&scratch->directory);
  if (!directory || scratch->holds_work)
    return g_steal_pointer(&directory);
  g_autoptr(GDir) files = g_dir_open(directory, 0, NULL);
  for (const char *name; files && (name = g_dir_read_name(files)) != NULL;) {
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_remove(path);
  }
  g_rmdir(directory);
  return NULL;
}
