#include "model/order.h"

#include "model/queues.h"
#include "model/race.h"

enum { LONGEST_LINEAGE = 32 };

/* A task, the one that led to it, and so on, as far as a 0. */
struct lineage {
  uint32_t tasks[LONGEST_LINEAGE + 1];
};

/* The step that is running then or, for a microtask, the task that it is drained after. A race
 * moves the two together. */
static uint32_t task_at(const struct loop *loop, uint32_t moment) {
  uint32_t index = state_steps_begun(lens_at(lens_at_edge(loop), moment));
  for (int walked = 0; index > 0 && walked < STATE_LONGEST_WALK; walked++) {
    uint32_t id = state_step_id(loop->steps, --index);
    if (!(QUEUE_SET(loop_occurrence(loop, id)->queue) & QUEUES_MICRO))
      return id;
  }
  return 0;
}

static struct lineage lineage_of(const struct loop *loop, uint32_t task) {
  struct lineage lineage = {{task}};
  for (int i = 1; i < LONGEST_LINEAGE && task; i++) {
    const struct occurrence *occurrence = loop_occurrence(loop, task);
    uint32_t cause = occurrence->parent ? occurrence->parent : occurrence->previous;
    lineage.tasks[i] = task = task_at(loop, loop_occurrence(loop, cause)->begun);
  }
  return lineage;
}

/* The place of its first print: INT_MAX if that has none yet, and 0 if it prints nothing. */
static int place_of(const struct order *order, uint32_t task) {
  for (int i = 0; i < order->count; i++)
    if (task_at(order->loop, order->moments[i]) == task)
      return order->places[i] ? order->places[i] : INT_MAX;
  return 0;
}

/* They raced, and the order so far has not taken the winner's side. */
static bool may_be_turned(const struct order *order, uint32_t winner, uint32_t loser) {
  const struct occurrence *first = loop_occurrence(order->loop, winner);
  const struct occurrence *second = loop_occurrence(order->loop, loser);
  return second->scheduled < first->begun && first->begun < second->begun &&
         race_is_between(order->loop, winner, loser) &&
         (!place_of(order, winner) || place_of(order, winner) >= place_of(order, loser));
}

/* After a race has gone the other way, this run cannot tell how what follows closely would go. */
static bool may_pass(const struct order *order, uint32_t task, uint32_t ahead) {
  const struct loop *loop = order->loop;
  struct lineage behind = lineage_of(loop, task);
  struct lineage in_front = lineage_of(loop, ahead);
  bool is_close = loop_time(loop, loop_occurrence(loop, task)->begun) <
                  loop_time(loop, loop_occurrence(loop, ahead)->begun) + RACE_HORIZON_US;
  bool may = false;
  for (const uint32_t *loser = behind.tasks; *loser; loser++) {
    if (*loser == ahead)
      return false;
    bool is_own_trip = state_first_trip(loop, *loser) == state_first_trip(loop, task);
    for (const uint32_t *winner = in_front.tasks; *winner && !may; winner++)
      may =
          (is_close || (is_own_trip && *winner == ahead)) && may_be_turned(order, *winner, *loser);
  }
  return may;
}

int order_obstacle(const struct order *order, int index) {
  uint32_t task = task_at(order->loop, order->moments[index]);
  for (int i = 0; i < order->count; i++) {
    uint32_t other = task_at(order->loop, order->moments[i]);
    if (order->places[i] || i == index)
      continue;
    bool is_half_done = other != task && place_of(order, other) != INT_MAX;
    if (is_half_done || (i < index && !may_pass(order, task, other)))
      return i;
  }
  return ORDER_NO_OBSTACLE;
}
