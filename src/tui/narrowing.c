#include "tui/narrowing.h"

#include "model/strand.h"
#include "tui/display.h"
#include "view/layout.h"

void narrowing_forget(struct viewer *viewer) {
  g_clear_pointer(&viewer->strand, strand_free);
  viewer->cursor.lens.strand = NULL;
}

void narrowing_catch_up(struct viewer *viewer) {
  if (viewer->strand)
    strand_extend(viewer->strand, viewer->cursor.lens.loop);
}

/* 0 for the whole run. */
static uint32_t next_root(struct lens lens) {
  lens.internals = false;
  uint32_t step = state_present_step(lens);
  if (lens.strand) {
    bool is_request = loop_occurrence(lens.loop, lens.strand->root)->starts_request;
    return is_request && step != lens.strand->root && strand_has(lens.strand, step) ? step : 0;
  }
  uint32_t request = strand_request_of(lens.loop, state_running_or_ending(lens));
  request = request ? request : strand_request_of(lens.loop, step);
  return request ? request : step ? step : state_step_id(lens.loop->users_steps, 0);
}

void narrowing_next(struct viewer *viewer) {
  struct view *view = &viewer->view;
  struct lens *lens = &viewer->cursor.lens;
  uint32_t root = next_root(*lens);
  narrowing_forget(viewer);
  if (!root) {
    if (view->is_enlarged && view->focus == PANEL_TIMELINE)
      display_toggle_timeline(viewer);
    viewer_say(viewer, "The whole run.");
    return;
  }
  lens->strand = viewer->strand = strand_new(lens->loop, root);
  if (layout_of(*lens, view, viewer->width, viewer->height).places[PANEL_TIMELINE].width == 0)
    display_toggle_timeline(viewer);
  viewer_say(viewer, "Only %s, and what it led to.", label_of_step(lens->loop, root).text);
}
