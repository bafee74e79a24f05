/* What the engine's parts share: the loop, and the life of a task. */
#ifndef ENGINE_TASK_H
#define ENGINE_TASK_H

#include "engine/loopscope.h"

#include <sys/queue.h>
#include <uv.h>

/* Every kind of task starts with one of these. */
struct ls_task {
  struct ls_event event;
  void *data;
  bool is_running, is_cleared;
  TAILQ_ENTRY(ls_task) link;
};

TAILQ_HEAD(ls__queue, ls_task);

uv_loop_t *ls__loop(void);
ls_task *ls__script(void);

/* Zeroed. As in Node, running out of memory ends the process. */
void *ls__allocate(size_t size);

void *ls__new_task(size_t size, enum ls_kind kind, void (*callback)(void), void *data);

/* Each of these calls the hook of the same name. */
void ls__schedule(ls_task *task);
void ls__begin(ls_task *task);
void ls__end(ls_task *task);
void ls__release(ls_task *task);
void ls__finish(void);

/* ls__begin, the task's ls_callback, ls__end. */
void ls__call(ls_task *task);

/* Empties both microtask queues. It follows every callback that the loop makes. */
void ls__drain(void);

/* Closes the handles that serve immediates. */
void ls__stop_immediates(void);

#endif
