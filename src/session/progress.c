#include "session/progress.h"

#include "base/failure.h"
#include "session/privacy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static char *file_path(void) {
  return g_build_filename(g_get_user_state_dir(), "loopscope", "finished", NULL);
}

GHashTable *progress_load(void) {
  GHashTable *finished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *path = file_path();
  g_autofree char *text = NULL;
  g_auto(GStrv) lines =
      g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
  for (char **line = lines; *line; line++)
    g_hash_table_add(finished, g_strcompress(*line));
  return finished;
}

/* One appended line, so that two viewers lose nothing of each other's. */
bool progress_add(const char *target, GError **error) {
  g_autoptr(GHashTable) finished = progress_load();
  if (g_hash_table_contains(finished, target))
    return true;
  g_autofree char *path = file_path();
  g_autofree char *directory = g_path_get_dirname(path);
  g_autofree char *escaped = g_strescape(target, NULL);
  int fd = g_mkdir_with_parents(directory, S_IRWXU) == 0
               ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, PRIVATE_MODE)
               : -1;
  bool is_added = (fd >= 0 && dprintf(fd, "%s\n", escaped) > 0) ||
                  fail(error, "Cannot note your progress in %s: %s.", path, g_strerror(errno));
  if (fd >= 0)
    close(fd);
  return is_added;
}
