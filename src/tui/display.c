#include "tui/display.h"

#include "view/layout.h"
#include "view/view.h"
#include "words/alive.h"
#include "words/answers.h"
#include "words/promise_list.h"

enum { WHEEL_LINES = 3 };

void display_next_level(struct viewer *viewer) {
  viewer->options.level = viewer->cursor.lens.level = (viewer->cursor.lens.level + 1) % LEVEL_COUNT;
  viewer->moved_at = NOT_MOVED;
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
  struct layout layout =
      layout_of(viewer->cursor.lens, &(struct view){0}, viewer->width, viewer->height);
  /* Those that have no place can be had enlarged. */
  do
    view->focus = (view->focus + 1) % PANEL_COUNT;
  while (view->is_enlarged ? view->focus == NO_PANEL
                           : view->focus > PANEL_OUTPUT && layout.places[view->focus].width == 0);
}

static enum panel_id chosen_panel(const struct view *view) {
  return view->focus != NO_PANEL ? view->focus : PANEL_SOURCE;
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
  return alive_answer(lens);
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

void display_toggle_timeline(struct viewer *viewer) {
  struct view *view = &viewer->view;
  view->is_enlarged = !(view->is_enlarged && view->focus == PANEL_TIMELINE);
  view->focus = view->is_enlarged ? PANEL_TIMELINE : NO_PANEL;
}

static void zoom(struct viewer *viewer, int levels) {
  struct layout layout =
      layout_of(viewer->cursor.lens, &viewer->view, viewer->width, viewer->height);
  if (layout.places[PANEL_TIMELINE].width == 0 && !cursor_is_at_end(&viewer->cursor))
    display_toggle_timeline(viewer);
  viewer->view.zoom += levels;
}

void display_zoom_in(struct viewer *viewer) {
  zoom(viewer, -1);
}

void display_zoom_out(struct viewer *viewer) {
  zoom(viewer, 1);
}

void display_use_mouse(struct viewer *viewer, const struct key *key) {
  struct view *view = &viewer->view;
  struct lens lens = viewer->cursor.lens;
  struct layout layout = layout_of(lens, view, viewer->width, viewer->height);
  enum panel_id under = view->overlay ? NO_PANEL : layout_panel_at(&layout, key->x, key->y);
  int direction = key_is(key, "WheelDown") - key_is(key, "WheelUp");
  if (direction != 0) {
    *(under == PANEL_TIMELINE ? &view->zoom : &view->scroll[under]) +=
        direction * (under == PANEL_TIMELINE ? 1 : WHEEL_LINES);
    return;
  }
  uint32_t moment =
      view->overlay ? 0 : view_moment_at(lens, view, viewer->width, viewer->height, key->x, key->y);
  view->overlay = NULL;
  if (moment != 0) {
    cursor_leap(&viewer->cursor, moment);
    return;
  }
  view->focus = under != NO_PANEL || !view->is_enlarged ? under : view->focus;
  if (under != NO_PANEL && key->y == layout.places[under].y)
    view->is_enlarged = !view->is_enlarged;
}
