#include "tui/scratch.h"

#include "trace/failure.h"
#include "tui/terminal.h"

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

bool run_editor(const char *path, GError **error) {
  const char *editor = g_getenv("EDITOR");
  editor = editor && *editor ? editor : g_getenv("VISUAL");
  editor = editor && *editor ? editor : "vi";
  /* As with git, the variable is a shell command. The path is an argument, and so stays a path. */
  g_autofree char *script = g_strconcat(editor, " \"$1\" </dev/tty", NULL);
  const char *arguments[] = {"/bin/sh", "-c", script, "sh", path, NULL};
  int status = 0;
  terminal_release();
  bool has_run = g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_CHILD_INHERITS_STDIN, NULL,
                              NULL, NULL, NULL, &status, error);
  terminal_reclaim();
  return has_run && (g_spawn_check_wait_status(status, NULL) ||
                     fail(error, "The editor (%s) failed; set EDITOR to another.", editor));
}
