#include "model/causes.h"

static uint32_t find_scheduling(const struct loop *loop, uint32_t id, bool passes_earlier_runs) {
  for (int walked = 0; id != 0 && walked < STATE_LONGEST_WALK; walked++) {
    const struct occurrence *occurrence = loop_occurrence(loop, id);
    const struct occurrence *previous = loop_occurrence(loop, occurrence->previous);
    if (previous->is_users && previous->begun && !passes_earlier_runs)
      return 0;
    /* A step that nothing announced begins with its own stack. */
    if (!occurrence->previous && occurrence->parent &&
        loop_moment(loop, occurrence->scheduled)->frame)
      return occurrence->scheduled;
    id = occurrence->previous ? occurrence->previous : occurrence->parent;
  }
  return 0;
}

uint32_t causes_scheduling(const struct loop *loop, uint32_t id) {
  return find_scheduling(loop, id, true);
}

uint32_t causes_latest_scheduling(const struct loop *loop, uint32_t id) {
  return find_scheduling(loop, id, false);
}

uint32_t causes_of_moment(struct lens lens) {
  uint32_t id = state_running_or_ending(lens);
  return state_shows(lens, id) ? causes_scheduling(lens.loop, id) : 0;
}

/* A handle may begin to wait long after the step that made it. */
static uint32_t within_maker(struct lens lens) {
  if (lens_moment(lens)->kind != MOMENT_SCHEDULE)
    return lens.at;
  uint32_t maker = loop_occurrence(lens.loop, lens_moment(lens)->subject)->parent;
  return maker == state_running(lens) ? lens.at : loop_occurrence(lens.loop, maker)->begun;
}

uint32_t causes_of_cause(struct lens lens) {
  return causes_of_moment(lens_at(lens, within_maker(lens)));
}

GArray *causes_stack(const struct loop *loop, uint32_t moment, uint32_t frame) {
  enum { DEEPEST = 64 };
  GArray *stack = g_array_new(false, false, sizeof(struct cause));
  struct lens lens = {.loop = loop, .at = moment, .internals = true};
  for (int walked = 0; lens.at && walked < DEEPEST; walked++) {
    for (uint32_t first = stack->len; frame && stack->len < DEEPEST;
         frame = loop_frame(loop, frame)->caller) {
      struct cause cause = {frame, within_maker(lens), walked > 0 && stack->len == first};
      if (!loop_frame(loop, frame)->is_call && loop_frame(loop, frame)->site)
        g_array_append_val(stack, cause);
    }
    lens.at = causes_of_cause(lens);
    frame = lens_moment(lens)->frame;
  }
  return stack;
}
