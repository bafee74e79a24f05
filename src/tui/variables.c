#include "tui/variables.h"

#include "tui/display.h"
#include "words/variable_list.h"

static char *list_text(struct lens lens, const struct view *view, int width) {
  (void)width;
  return variable_list_text(lens, view->chosen_variable);
}

static const struct overlay list = {
    .title = "Variables",
    .text = list_text,
    .keys = "Esc close  ↓ ↑ choose  > < next, previous change  J K scroll  q quit"};

static void choose(struct viewer *viewer, int direction) {
  struct view *view = &viewer->view;
  view->chosen_variable =
      variable_list_choose(viewer->cursor.lens, view->chosen_variable, direction);
  view->scroll[NO_PANEL] = 0;
}

void variables_toggle_list(struct viewer *viewer) {
  display_toggle_overlay(viewer, &list);
  if (viewer->view.overlay)
    choose(viewer, 0);
}

void variables_down(struct viewer *viewer) {
  if (viewer->view.overlay == &list)
    choose(viewer, 1);
  else
    display_scroll_down(viewer);
}

void variables_up(struct viewer *viewer) {
  if (viewer->view.overlay == &list)
    choose(viewer, -1);
  else
    display_scroll_up(viewer);
}

static void go_to_change(struct viewer *viewer, const struct change *change, const char *none) {
  struct lens lens = viewer->cursor.lens;
  uint32_t variable = viewer->view.chosen_variable;
  if (!variable) {
    viewer_say(viewer, "First choose a variable, with %s.",
               viewer_key_for(viewer, variables_toggle_list));
  } else if (!change) {
    viewer_say(viewer, "%s has no %s.", loop_variable(lens.loop, variable)->name, none);
  } else {
    g_autofree char *story = variable_list_change(lens, variable, change);
    cursor_jump(&viewer->cursor, change->moment);
    viewer_say(viewer, "%s", story);
  }
}

void variables_next_change(struct viewer *viewer) {
  struct lens lens = viewer->cursor.lens;
  go_to_change(viewer, scope_next_change(lens, viewer->view.chosen_variable),
               lens.loop->has_ended ? "later change" : "later change so far");
}

void variables_previous_change(struct viewer *viewer) {
  struct lens lens = viewer->cursor.lens;
  go_to_change(viewer,
               scope_last_change(lens_at(lens, MAX(lens.at, 1) - 1), viewer->view.chosen_variable),
               "earlier change");
}
