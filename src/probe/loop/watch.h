/* The state that the probe has for each loop that it watches, which is at most one to a thread. */
#ifndef PROBE_LOOP_WATCH_H
#define PROBE_LOOP_WATCH_H

#include "probe/process/process.h"
#include "trace/event.h"

#include <uv.h>

/* What the probe needs of a runtime. It is the only way in which a lower layer reaches a higher. */
struct adapter {
  enum runtime_id runtime;
  bool has_signal_handlers; /* of the program's, which run at any moment and not from the loop */
  bool has_idle_callbacks;  /* likewise of the program's */
  bool prints_with_stdio;   /* and can be asked for a stack meanwhile */
  /* Reports what has happened unannounced since the probe last had control. */
  void (*catch_up)(void);
  /* Optional. Then begins and ends the steps that have done so unannounced. */
  void (*follow_steps)(void);
  /* The loop has control, so no callback is running, and is about to leave `phase`. */
  void (*leave_phase)(enum phase phase);
  /* The frame of the user's call into the runtime that is in progress, or 0. */
  uint32_t (*sample_stack)(void);
  /* libuv has put the callback of one of these in the queue of a phase. */
  void (*request_ready)(uv_req_t *request, enum queue queue);
  void (*handle_ready)(uv_handle_t *handle, enum queue queue);
  /* Optional. Work has been given to the pool. The runtime may be in any state. */
  void (*work_submitted)(uv_req_t *request);
};

/* Each part is private to the file of its name. */
struct watch {
  const struct adapter *adapter;
  void *adapters_state;
  uv_loop_t *uv;
  struct watch *_Atomic next;

  struct recorder *recorder;
  struct phases *phases;
  struct libuv_queues *libuv_queues;
  struct uring *uring;
  struct nudger *nudger;
  struct timers *timers;
  struct markers *markers;
  struct gate *gate;
  struct sampler *sampler;   /* NULL unless the runtime has started one */
  GHashTable *finished_jobs; /* pool_jobs.c, with the mutex of libuv's list of them */

  uint64_t line_steps;   /* allowance.c */
  bool has_told_of_pool; /* calls/pool.c */
};

/* This thread's, or NULL. */
extern _Thread_local struct watch *watch;

/* Makes it known to other threads. */
void watch_publish(void);
/* Its loop is about to be freed. The watch itself stays, as another thread may be looking at it. */
void watch_withdraw(void);

/* The loop that an event of this thread's belongs to: its own, or else the first. */
static inline struct watch *watch_or_first(void) {
  return watch ? watch : process.first_watch;
}

/* Only the target's first is held, is nudged or has its waits skipped. */
static inline bool watch_is_first(void) {
  return watch == process.first_watch && process.is_target;
}

/* A loop that is held, or skips a wait, would lose its place among others. */
static inline bool watch_is_alone(void) {
  return watch_is_first() && !watch->next;
}

#endif
