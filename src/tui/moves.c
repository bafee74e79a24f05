#include "tui/moves.h"

#include "model/causes.h"
#include "model/hot.h"
#include "model/loops.h"
#include "tui/other_loops.h"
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

/* Where its time went, unless that was nowhere in particular. */
static uint32_t place_to_see(const struct loop *loop, uint32_t id, struct hot_spot *spot) {
  enum { LEAST_WORTH_PLACING_US = 5000 };
  uint32_t ended = loop_occurrence(loop, id)->ended;
  *spot = hot_spot_of(loop, id, false);
  if (spot->spent_us < LEAST_WORTH_PLACING_US)
    *spot = (struct hot_spot){0};
  return spot->moment ? spot->moment : ended ? ended : loop_last_moment(loop);
}

void moves_to_slowest(struct viewer *viewer) {
  const struct loop *loop = viewer->cursor.lens.loop;
  bool goes_on =
      viewer->slow_step && state_running_or_ending(viewer->cursor.lens) == viewer->slow_step;
  uint32_t next = goes_on ? hot_next_slowest(loop, viewer->slow_step) : 0;
  uint32_t id = viewer->slow_step = next ? next : hot_next_slowest(loop, 0);
  if (!id)
    return;
  struct hot_spot spot;
  cursor_jump(&viewer->cursor, place_to_see(loop, id, &spot));
  viewer_say(viewer, "The %sslowest step%s: it ran for %s%s%s%s.", next ? "next " : "",
             loop->has_ended ? "" : " so far",
             text_duration((int64_t)state_duration_us(loop, id)).text,
             spot.moment ? ", about " : "", spot.moment ? text_duration(spot.spent_us).text : "",
             spot.moment ? " of it here" : "");
}

void moves_to_cause(struct viewer *viewer) {
  struct lens lens = viewer->cursor.lens;
  const struct message *message = loops_received_by(lens.loop, state_running_or_ending(lens));
  if (message && message->other) {
    other_loops_go_to(viewer, message->other, message->other_moment);
    return;
  }
  uint32_t cause = causes_of_moment(lens);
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
