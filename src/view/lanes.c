#include "view/lanes.h"

#include <string.h>

static struct lane lane_for(enum level level, enum queue queue) {
  unsigned set = queues_grouped(level, queue);
  return (struct lane){set == QUEUES_ALL     ? "callbacks"
                       : set == QUEUES_MICRO ? "microtasks"
                       : set == QUEUES_MACRO ? "tasks"
                                             : queue_name(queue),
                       set};
}

struct lanes lanes_of(struct lens lens, int most) {
  struct lanes lanes = {0};
  unsigned taken = 0;
  for (int i = 0; i < QUEUE_COUNT; i++) {
    enum queue queue = i == 0              ? QUEUE_MAIN
                       : i > QUEUES_LISTED ? QUEUE_PROCESS
                                           : queues_in_order[i - 1];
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
