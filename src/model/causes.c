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
