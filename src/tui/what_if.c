#include "tui/what_if.h"

#include "tui/display.h"

static char *overlay_text(struct lens lens, const struct view *view, int width) {
  struct difference first = comparison_first_difference(view->comparison, view->revision, lens);
  g_autofree char *sentence = first.sentence;
  g_autofree char *outputs = comparison_outputs(view->comparison, lens.loop, width);
  return g_strconcat(sentence, "\n\n", outputs, NULL);
}

static const struct overlay overlay = {
    .title = "What the edit changed",
    .text = overlay_text,
    .keys = "D go to the first difference  Enter watch from here  Esc close  J K scroll",
    .is_help = true};

void what_if_forget(struct viewer *viewer) {
  g_clear_pointer(&viewer->revision, revision_free);
  g_clear_pointer(&viewer->comparison, comparison_free);
}

void what_if_compare(struct viewer *viewer, const struct loop *next) {
  const struct loop *last = session_loop(viewer->session);
  if (!last->main_source || !next->main_source)
    return;
  bool is_edited = !g_str_equal(last->main_source->text, next->main_source->text);
  /* A source that did not compile is passed over. */
  if (is_edited && last->steps->len > 0) {
    if (viewer->revision)
      revision_advance(viewer->revision);
    else
      viewer->revision = revision_new(last->main_source);
    g_clear_pointer(&viewer->comparison, comparison_free);
    viewer->comparison = comparison_new(last);
  }
  if (!viewer->revision)
    return;
  revision_compare(viewer->revision, next->main_source);
  viewer->view.revision = viewer->revision;
  viewer->view.comparison = viewer->comparison;
  viewer->view.overlay = is_edited ? &overlay : NULL;
}

static bool has_edit(struct viewer *viewer) {
  if (!viewer->comparison)
    viewer_say(viewer, "There is nothing to compare until the source has been edited and run.");
  return viewer->comparison != NULL;
}

void what_if_toggle(struct viewer *viewer) {
  if (has_edit(viewer))
    display_toggle_overlay(viewer, &overlay);
}

void what_if_go_to_difference(struct viewer *viewer) {
  if (!has_edit(viewer))
    return;
  struct difference first =
      comparison_first_difference(viewer->comparison, viewer->revision, viewer->cursor.lens);
  if (first.moment)
    cursor_leap(&viewer->cursor, first.moment);
  viewer_say(viewer, "%s", first.sentence);
  g_free(first.sentence);
}
