#include "tui/save.h"

#include "session/privacy.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char *default_name(const struct viewer *viewer) {
  const struct source *source = viewer->cursor.lens.loop->main_source;
  const char *name = source && source->name[0] != '[' ? source->name : "run";
  return g_strdup_printf("%.*s.loop", (int)strcspn(name, "."), name);
}

static void save_as(struct viewer *viewer, const char *path) {
  g_autofree char *expanded = g_str_has_prefix(path, "~/")
                                  ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                  : g_strdup(path);
  mode_t usual_mode = privacy_usual_mode(expanded);
  int fd = open(expanded, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
  FILE *file = fd >= 0 ? fdopen(fd, "wb") : NULL;
  bool is_saved = file && session_copy_recording(viewer->session, file);
  is_saved = (!file || fclose(file) == 0) && is_saved;
  if (!is_saved) {
    viewer_say(viewer, "Cannot save as %s: %s.", path, g_strerror(errno));
    if (file)
      unlink(expanded);
    return;
  }
  const GPtrArray *sources = model_sources(session_model(viewer->session));
  privacy_apply(expanded, usual_mode, viewer->target, sources);
  g_autofree char *others = privacy_other_sources(viewer->cursor.lens.loop->main_source, sources);
  viewer_say(viewer, "Saved as %s.%s%s", path, others ? " It also holds source from " : "",
             others ? others : "");
}

static void on_answer(struct viewer *viewer, const char *text) {
  g_autofree char *name = default_name(viewer);
  save_as(viewer, *text ? text : name);
}

static char *question(const struct viewer *viewer) {
  g_autofree char *name = default_name(viewer);
  return g_strdup_printf("Save as (%s)", name);
}

void save_ask(struct viewer *viewer) {
  static const struct prompt prompt = {.question = question, .on_answer = on_answer};
  if (viewer->target->kind == TARGET_RECORDING)
    viewer_say(viewer, "This is a recording already.");
  else
    viewer_ask(viewer, &prompt);
}
