#include "view/lanes.h"

#include <string.h>

static struct lane lane_for(enum level level, enum queue queue) {
  if (level == LEVEL_PHASES || queue == QUEUE_MAIN || queue == QUEUE_PROCESS)
    return (struct lane){queue_name(queue), QUEUE_SET(queue)};
  if (level == LEVEL_BASIC)
    return (struct lane){"callbacks", QUEUES_ALL};
  return QUEUE_SET(queue) & QUEUES_MICRO ? (struct lane){"microtasks", QUEUES_MICRO}
                                         : (struct lane){"tasks", QUEUES_MACRO};
}

struct lanes lanes_of(struct lens lens, int most) {
  static const enum queue order[QUEUE_COUNT] = {
      QUEUE_MAIN,    QUEUE_NEXT_TICK, QUEUE_PROMISE, QUEUE_TIMERS, QUEUE_PENDING, QUEUE_IDLE,
      QUEUE_PREPARE, QUEUE_POLL,      QUEUE_CHECK,   QUEUE_CLOSE,  QUEUE_PROCESS};
  struct lanes lanes = {0};
  unsigned taken = 0;
  for (int i = 0; i < QUEUE_COUNT; i++) {
    enum queue queue = order[i];
    bool is_used =
        lens.loop->lanes[queue]->len > 0 ||
        (lens.internals && (queue == QUEUE_MAIN || lens.loop->ready[queue].arrivals->len > 0));
    if (!is_used || (taken & QUEUE_SET(queue)))
      continue;
    struct lane lane = lane_for(lens.level, queue);
    taken |= lane.queues;
    if (lanes.count >= MAX(most, 1))
      lanes.each[lanes.count - 1] = (struct lane){lanes.count > 1 ? "others" : "all",
                                                  lanes.each[lanes.count - 1].queues | lane.queues};
    else
      lanes.each[lanes.count++] = lane;
  }
  return lanes;
}

int lanes_row(const struct lanes *lanes, enum queue queue) {
  int row = 0;
  while (row < lanes->count - 1 && !(lanes->each[row].queues & QUEUE_SET(queue)))
    row++;
  return row;
}

int lanes_name_width(const struct lanes *lanes) {
  int widest = 0;
  for (int i = 0; i < lanes->count; i++)
    widest = MAX(widest, (int)strlen(lanes->each[i].name));
  return widest + 2;
}
