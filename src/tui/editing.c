#include "tui/editing.h"

#include "source/typography.h"
#include "tui/runs.h"
#include "tui/suspend.h"

void editing_open_snippet(struct viewer *viewer, const char *name, const char *text) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = scratch_write(&viewer->scratch, name, text, NULL, &error);
  struct target *snippet = path ? target_resolve(path, NULL, &error) : NULL;
  viewer->scratch.holds_work = true;
  if (snippet) {
    g_clear_pointer(&snippet->folder, g_free);
    runs_open(viewer, snippet, &error);
  }
  viewer_say_error(viewer, error);
}

/* Says why not, if it returns false. */
static bool open_copy(struct viewer *viewer, const char *text, bool edits_first) {
  const struct target *original = viewer->target;
  const char *name =
      target_is_source_file(original) ? viewer->cursor.lens.loop->main_source->name : "snippet.js";
  g_autoptr(GError) error = NULL;
  g_autofree char *path = scratch_write(&viewer->scratch, name, text,
                                        original->lesson ? original->folder : NULL, &error);
  viewer->scratch.holds_work = viewer->scratch.holds_work || edits_first;
  struct target *copy = path && (!edits_first || suspend_for_editor(viewer->session, path, &error))
                            ? target_resolve_copy(path, original, &error)
                            : NULL;
  if (copy)
    runs_open_copy(viewer, copy, &error);
  return viewer_say_error(viewer, error);
}

static void edit_shown_source(struct viewer *viewer, GError **error) {
  const struct source *source = viewer->view.shown_source;
  if (!source || !g_path_is_absolute(source->path))
    viewer_say(viewer, "No file of yours is on the screen.");
  else if (suspend_for_editor(viewer->session, source->path, error))
    runs_restart(viewer, NUDGE_NONE, 0);
}

void editing_edit(struct viewer *viewer) {
  const struct target *target = viewer->target;
  g_autoptr(GError) error = NULL;
  if (!runs_can_start_again(viewer))
    return;
  if (target->kind == TARGET_COMMAND)
    edit_shown_source(viewer, &error);
  else if (!target->source)
    viewer_say(viewer, "This program is built already. Open its .c file to edit it here.");
  else if (target->lesson || target->kind != TARGET_FILE)
    open_copy(viewer, target->source->str, true);
  else if (suspend_for_editor(viewer->session, target->path, &error))
    runs_restart(viewer, NUDGE_NONE, 0);
  viewer_say_error(viewer, error);
}

void editing_straighten(struct viewer *viewer) {
  const struct source *source = viewer->cursor.lens.loop->main_source;
  if (!runs_can_start_again(viewer))
    return;
  if (!source || source->is_c || !typography_find(source, &(uint32_t){0})) {
    viewer_say(viewer, "The code has no curly quotes or other typography to put right.");
    return;
  }
  g_autofree char *text = typography_straighten(source);
  if (!open_copy(viewer, text, false))
    return;
  viewer->view.overlay = NULL; /* there is no more to compare than an error */
  viewer_say(viewer, "This is a straightened copy. The original is unchanged.");
}
