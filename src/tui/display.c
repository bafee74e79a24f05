#include "tui/display.h"

#include "view/layout.h"
#include "words/answers.h"
#include "words/promise_list.h"

enum { FIRST_PANEL = NO_PANEL + 1, WHEEL_LINES = 3 };

void display_next_level(struct viewer *viewer) {
  viewer->view.level = (viewer->view.level + 1) % LEVEL_COUNT;
  viewer->cursor.phase_beats = viewer->view.level == LEVEL_PHASES;
}

void display_toggle_internals(struct viewer *viewer) {
  viewer->cursor.lens.internals = !viewer->cursor.lens.internals;
  viewer->moved_at = NOT_MOVED;
}

void display_toggle_motion(struct viewer *viewer) {
  viewer->options.animates = !viewer->options.animates;
  viewer_say(viewer, "Animation %s", viewer->options.animates ? "on" : "off");
}

void display_next_panel(struct viewer *viewer) {
  struct view *view = &viewer->view;
  if (view->focus < layout_of(view, viewer->width, viewer->height).panel_count)
    view->focus++;
  else
    view->focus = view->is_enlarged ? FIRST_PANEL : NO_PANEL;
}

static int chosen_panel(const struct view *view) {
  return view->focus != NO_PANEL ? view->focus : FIRST_PANEL;
}

void display_toggle_enlarged(struct viewer *viewer) {
  viewer->view.is_enlarged = !viewer->view.is_enlarged;
  viewer->view.focus = chosen_panel(&viewer->view);
}

static void scroll(struct view *view, int lines) {
  view->scroll[view->overlay ? NO_PANEL : chosen_panel(view)] += lines;
}

void display_scroll_down(struct viewer *viewer) {
  scroll(&viewer->view, 1);
}

void display_scroll_up(struct viewer *viewer) {
  scroll(&viewer->view, -1);
}

void display_toggle_overlay(struct viewer *viewer, const struct overlay *overlay) {
  viewer->view.overlay = viewer->view.overlay == overlay ? NULL : overlay;
  viewer->view.scroll[NO_PANEL] = 0;
}

static char *why_text(struct lens lens, const struct view *view, int width) {
  (void)view, (void)width;
  return answer_why(lens);
}

void display_why(struct viewer *viewer) {
  static const struct overlay why = {.title = "Why", .text = why_text};
  display_toggle_overlay(viewer, &why);
}

static char *alive_text(struct lens lens, const struct view *view, int width) {
  (void)view, (void)width;
  return answer_alive(lens);
}

void display_alive(struct viewer *viewer) {
  static const struct overlay alive = {.title = "Alive", .text = alive_text};
  display_toggle_overlay(viewer, &alive);
}

static char *promises_text(struct lens lens, const struct view *view, int width) {
  (void)view, (void)width;
  return promise_list_text(lens);
}

void display_promises(struct viewer *viewer) {
  static const struct overlay promises = {
      .title = "Promises", .text = promises_text, .shows_end = true};
  display_toggle_overlay(viewer, &promises);
}

void display_use_mouse(struct viewer *viewer, const struct key *key) {
  struct view *view = &viewer->view;
  struct layout layout = layout_of(view, viewer->width, viewer->height);
  int under = view->overlay ? NO_PANEL : layout_panel_at(&layout, key->x, key->y);
  if (!g_str_equal(key->name, "Click")) {
    view->scroll[under] += g_str_equal(key->name, "WheelDown") ? WHEEL_LINES : -WHEEL_LINES;
    return;
  }
  view->overlay = NULL;
  view->focus = under != NO_PANEL || !view->is_enlarged ? under : view->focus;
  if (under != NO_PANEL && key->y == layout.places[under].area.y)
    view->is_enlarged = !view->is_enlarged;
}
