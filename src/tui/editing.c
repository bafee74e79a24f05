#include "tui/editing.h"

#include "source/typography.h"
#include "tui/runs.h"
#include "tui/suspend.h"

bool editing_open_copy(struct viewer *viewer, const char *name, const char *text,
                       bool edits_first) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = scratch_write(&viewer->scratch, name, text, &error);
  const struct target *original = viewer->shows_menu ? NULL : viewer->target;
  viewer->scratch.holds_work = viewer->scratch.holds_work || edits_first || !original;
  struct target *copy = path && (!edits_first || suspend_for_editor(viewer->session, path, &error))
                            ? target_resolve(path, original ? original->arguments : NULL, &error)
                            : NULL;
  if (copy) {
    copy->skips_waits = original && original->skips_waits;
    runs_open(viewer, copy, &error);
  }
  return viewer_say_error(viewer, error);
}

static const char *name_for_copy(const struct viewer *viewer) {
  return target_is_script(viewer->target) ? viewer->cursor.lens.loop->main_source->name
                                          : "snippet.js";
}

void editing_edit(struct viewer *viewer) {
  const struct target *target = viewer->target;
  g_autoptr(GError) error = NULL;
  if (!runs_can_start_again(viewer))
    return;
  if (!target->runtime->runs_source)
    viewer_say(viewer, "A %s program has to be built again (see %s); then press %s.",
               target->runtime->language, target->runtime->building_manual,
               viewer_key_for(viewer, runs_again));
  else if (target->demo || target->kind != TARGET_FILE)
    editing_open_copy(viewer, name_for_copy(viewer), target->source->str, true);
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
  if (editing_open_copy(viewer, name_for_copy(viewer), text, false))
    viewer_say(viewer, "This is a straightened copy. The original is unchanged.");
}
