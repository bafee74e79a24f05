#include "tui/scratch.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum { DEEPEST = 4 };

/* The directory's own `name`, or else `2-name`… */
static char *free_path(const char *directory, const char *name) {
  char *path = g_build_filename(directory, name, NULL);
  for (int copy = 2; g_file_test(path, G_FILE_TEST_EXISTS); copy++) {
    g_free(path);
    path = g_strdup_printf("%s/%d-%s", directory, copy, name);
  }
  return path;
}

/* A link that cannot be made shows as the program's own error, if it is missed. */
static char *place_among_links(const char *directory, const char *name, const char *folder) {
  g_autofree char *base = g_path_get_basename(folder);
  g_autofree char *twin = free_path(directory, base);
  g_mkdir(twin, S_IRWXU);
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *file; files && (file = g_dir_read_name(files)) != NULL;) {
    g_autofree char *original = g_build_filename(folder, file, NULL);
    g_autofree char *link = g_build_filename(twin, file, NULL);
    if (!g_str_equal(file, name) && symlink(original, link) != 0)
      break;
  }
  return g_build_filename(twin, name, NULL);
}

char *scratch_write(struct scratch *scratch, const char *name, const char *text, const char *folder,
                    GError **error) {
  if (!scratch->directory && !(scratch->directory = g_dir_make_tmp("loopscope-XXXXXX", error)))
    return NULL;
  g_autofree char *path = folder ? place_among_links(scratch->directory, name, folder)
                                 : free_path(scratch->directory, name);
  return g_file_set_contents(path, text, -1, error) ? g_steal_pointer(&path) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

char *scratch_finish(struct scratch *scratch) {
  g_autofree char *directory = g_steal_pointer(&scratch->directory);
  if (!directory || scratch->holds_work)
    return g_steal_pointer(&directory);
  nftw(directory, remove_entry, DEEPEST, FTW_DEPTH | FTW_PHYS);
  return NULL;
}
