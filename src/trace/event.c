#include "trace/event.h"

const char *queue_name(enum queue queue) {
  static const char *const names[QUEUE_COUNT] = {"main",    "timers",   "pending", "idle",
                                                 "prepare", "poll",     "check",   "close",
                                                 "process", "nextTick", "promise"};
  return names[queue];
}

const char *phase_name(enum phase phase) {
  return phase == PHASE_EXIT ? "exit" : queue_name((enum queue)phase);
}

const char *promise_state_name(enum promise_state state) {
  return state == PROMISE_PENDING     ? "pending"
         : state == PROMISE_FULFILLED ? "fulfilled"
                                      : "rejected";
}

bool queue_is_first_in_first_out(enum queue queue) {
  return queue == QUEUE_CHECK || queue == QUEUE_NEXT_TICK || queue == QUEUE_PROMISE;
}

enum queue kind_queue(enum kind kind) {
  static const enum queue queues[KIND_COUNT] = {
      [KIND_SCRIPT] = QUEUE_MAIN,          [KIND_TICK] = QUEUE_NEXT_TICK,
      [KIND_MICROTASK] = QUEUE_PROMISE,    [KIND_THEN] = QUEUE_PROMISE,
      [KIND_AWAIT] = QUEUE_PROMISE,        [KIND_ADOPT_CALL] = QUEUE_PROMISE,
      [KIND_ADOPT_SETTLE] = QUEUE_PROMISE, [KIND_JOB] = QUEUE_PROMISE,
      [KIND_TIMEOUT] = QUEUE_TIMERS,       [KIND_INTERVAL] = QUEUE_TIMERS,
      [KIND_IMMEDIATE] = QUEUE_CHECK,      [KIND_POOL] = QUEUE_POLL,
      [KIND_REQUEST] = QUEUE_POLL,         [KIND_HANDLE] = QUEUE_POLL,
      [KIND_CLOSE] = QUEUE_CLOSE,          [KIND_IDLE] = QUEUE_IDLE,
      [KIND_PREPARE] = QUEUE_PREPARE,      [KIND_UNQUEUED] = QUEUE_PROCESS,
  };
  return queues[kind];
}

static size_t length_of_parts(const struct event *event, int count) {
  size_t length = 0;
  while (length < event->text_length && (event->text[length] || --count > 0))
    length++;
  return length;
}

bool event_remove_values(struct event *event) {
  if (event->type == EVENT_NAME)
    event->text_length = length_of_parts(event, 2);
  if (event->type == EVENT_LEAVE)
    event->leave.value = 0;
  if (event->type == EVENT_SETTLE)
    event->settle.value = 0;
  if (event->type < EVENT_VALUE || event->type > EVENT_READING)
    return true;
  /* A doubt of nothing passes the time on. */
  *event =
      (struct event){.type = EVENT_DOUBT, .loop = event->loop, .elapsed_us = event->elapsed_us};
  return event->elapsed_us != 0;
}
