#include "tui/moves.h"

#include "model/causes.h"
#include "words/text.h"

void moves_next_step(struct viewer *viewer) {
  cursor_forward(&viewer->cursor, STRIDE_STEP, 1, viewer->now);
}

void moves_previous_step(struct viewer *viewer) {
  cursor_back(&viewer->cursor, STRIDE_STEP);
}

void moves_next_beat(struct viewer *viewer) {
  cursor_forward(&viewer->cursor, STRIDE_BEAT, 1, viewer->now);
}

void moves_previous_beat(struct viewer *viewer) {
  cursor_back(&viewer->cursor, STRIDE_BEAT);
}

void moves_next_line(struct viewer *viewer) {
  cursor_forward(&viewer->cursor, STRIDE_LINE, 1, viewer->now);
}

void moves_previous_line(struct viewer *viewer) {
  cursor_back(&viewer->cursor, STRIDE_LINE);
}

void moves_next_phase(struct viewer *viewer) {
  cursor_forward(&viewer->cursor, STRIDE_PHASE, 1, viewer->now);
}

void moves_previous_phase(struct viewer *viewer) {
  cursor_back(&viewer->cursor, STRIDE_PHASE);
}

void moves_next_turn(struct viewer *viewer) {
  cursor_forward(&viewer->cursor, STRIDE_TURN, 1, viewer->now);
}

void moves_previous_turn(struct viewer *viewer) {
  cursor_back(&viewer->cursor, STRIDE_TURN);
}

void moves_to_start(struct viewer *viewer) {
  cursor_jump(&viewer->cursor, 0);
}

void moves_to_end(struct viewer *viewer) {
  cursor_follow(&viewer->cursor);
}

void moves_to_slowest(struct viewer *viewer) {
  const struct loop *loop = viewer->cursor.lens.loop;
  if (!loop->slowest_step)
    return;
  cursor_jump(&viewer->cursor, loop_occurrence(loop, loop->slowest_step)->ended);
  viewer_say(viewer, "The slowest step%s: it ran for %s.", loop->has_ended ? "" : " so far",
             text_duration((int64_t)state_duration_us(loop, loop->slowest_step)).text);
}

void moves_to_cause(struct viewer *viewer) {
  uint32_t cause = causes_of_moment(viewer->cursor.lens);
  if (!cause) {
    viewer_say(viewer, "No callback is on the stack that your code scheduled.");
    return;
  }
  cursor_leap(&viewer->cursor, cause);
}

void moves_back_from_cause(struct viewer *viewer) {
  if (viewer->cursor.trail.length > 0)
    cursor_jump(&viewer->cursor, GPOINTER_TO_UINT(g_queue_pop_head(&viewer->cursor.trail)));
  else
    viewer_say(viewer, "This goes back to where %s was pressed, or a click was made.",
               viewer_key_for(viewer, moves_to_cause));
}
