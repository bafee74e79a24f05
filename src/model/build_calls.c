#include "model/build_calls.h"

static enum line_change change_between(const struct loop *loop, uint32_t from, uint32_t to) {
  const struct frame *before = loop_frame(loop, loop_own_frame(loop, from));
  const struct frame *after = loop_frame(loop, to);
  if (from == 0)
    return after->depth > 1 ? LINE_CALLED : LINE_MOVED;
  if (after->depth < before->depth)
    return LINE_RETURNED;
  if (after->depth > before->depth || after->caller != before->caller)
    return LINE_CALLED;
  const struct site *left = loop_site(loop, before->site);
  const struct site *reached = loop_site(loop, after->site);
  bool on_same_line = left->source == reached->source && left->line == reached->line;
  return on_same_line && reached->column >= left->column ? LINE_CREPT : LINE_MOVED;
}

/* The engine and older recordings have no flags, and leave it to be worked out from the frames. */
static enum line_change change_of(const struct builder *builder, const struct event *event) {
  const struct loop *loop = &builder->loop;
  bool is_first = loop_occurrence(loop, builder->running)->max_depth == 0 &&
                  loop_frame(loop, event->line.frame)->depth == 1;
  if (event->line.flags & LINE_RESUMES)
    return LINE_RESUMED;
  if (event->line.flags & LINE_ENTERS)
    return is_first ? LINE_STARTED : LINE_CALLED;
  enum line_change change = change_between(loop, builder->known_frame, event->line.frame);
  return (event->line.flags & LINE_AFTER_THROW) && change <= LINE_CREPT ? LINE_THROWN_TO : change;
}

bool build_line(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t frame = event->line.frame;
  if (!builder->running || frame == 0 || frame >= loop->frames->len)
    return false;
  builder->last_move = building_add_moment(builder, MOMENT_LINE, builder->known_frame,
                                           change_of(builder, event), frame);
  builder->line_frame = frame;
  builder->thrown_frame = 0;
  struct occurrence *running = EDIT(occurrence, loop, builder->running);
  uint32_t depth = MIN(loop_frame(loop, frame)->depth, UINT16_MAX);
  running->max_depth = (uint16_t)MAX(running->max_depth, depth);
  return true;
}

bool build_leave(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  struct departure departure = {loop->moments->len, event->leave.frame, event->leave.value};
  if (!builder->running || event->leave.how >= LEFT_COUNT || departure.frame == 0 ||
      departure.frame >= loop->frames->len || departure.value >= loop->values->len)
    return false;
  const struct frame *frame = loop_frame(loop, departure.frame);
  if (builder->read_depth == frame->depth) {
    uint32_t top = loop_reading(loop, loop->readings->len - 1)->binding;
    building_add_reading(builder, loop_binding(loop, top)->caller);
  }
  if (event->leave.how == LEFT_BY_THROW && !builder->thrown_frame)
    builder->thrown_frame = departure.frame;
  if (frame->depth == 1 &&
      (event->leave.how == LEFT_BY_THROW || event->leave.how == LEFT_REJECTING))
    EDIT(occurrence, loop, builder->running)->was_cut_short = true;
  builder->line_frame = frame->caller;
  builder->known_frame = departure.frame;
  builder->last_move = building_add_moment(builder, MOMENT_LEAVE, loop->departures->len,
                                           event->leave.how, frame->caller);
  APPEND(loop->departures, departure);
  return true;
}
