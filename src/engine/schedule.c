/* The tasks that can be cleared: timers, idle and prepare callbacks, and immediates. */
#include "engine/task.h"

#include <stdlib.h>

/* A task that has a libuv handle to itself. */
struct handle_task {
  ls_task task;
  union {
    uv_handle_t handle;
    uv_timer_t timer;
    uv_idle_t idle;
    uv_prepare_t prepare;
  };
};

static struct handle_task *new_handle_task(enum ls_kind kind, ls_callback *callback, void *data) {
  struct handle_task *task = ls__new_task(sizeof *task, kind, (void (*)(void))callback, data);
  task->handle.data = task;
  return task;
}

static void free_handle_task(uv_handle_t *handle) {
  free(handle->data);
}

static void finish_handle_task(struct handle_task *task) {
  ls__release(&task->task);
  uv_close(&task->handle, free_handle_task);
}

static void on_timer(uv_timer_t *timer);

/* Schedules the next run. Idle and prepare handles simply stay started. */
static void arm(struct handle_task *task) {
  if (task->handle.type == UV_TIMER) {
    uv_update_time(ls__loop()); /* the delay counts from now, not from the start of the turn */
    uv_timer_start(&task->timer, on_timer, task->task.event.delay_ms, 0);
  }
  ls__schedule(&task->task);
}

static void run_handle_task(struct handle_task *task) {
  ls__call(&task->task);
  if (task->task.is_cleared || task->task.event.kind == LS_TIMEOUT)
    finish_handle_task(task);
  else
    arm(task);
  ls__drain();
}

static void on_timer(uv_timer_t *timer) {
  run_handle_task(timer->data);
}

static void on_idle(uv_idle_t *idle) {
  run_handle_task(idle->data);
}

static void on_prepare(uv_prepare_t *prepare) {
  run_handle_task(prepare->data);
}

static ls_task *set_timer(enum ls_kind kind, ls_callback *callback, void *data, uint32_t delay_ms) {
  struct handle_task *task = new_handle_task(kind, callback, data);
  task->task.event.delay_ms = delay_ms > 0 ? delay_ms : 1; /* as in Node */
  uv_timer_init(ls__loop(), &task->timer);
  arm(task);
  return &task->task;
}

ls_task *ls_set_timeout(ls_callback *callback, void *data, uint32_t delay_ms) {
  return set_timer(LS_TIMEOUT, callback, data, delay_ms);
}

ls_task *ls_set_interval(ls_callback *callback, void *data, uint32_t period_ms) {
  return set_timer(LS_INTERVAL, callback, data, period_ms);
}

ls_task *ls_set_idle(ls_callback *callback, void *data) {
  struct handle_task *task = new_handle_task(LS_IDLE, callback, data);
  uv_idle_init(ls__loop(), &task->idle);
  uv_idle_start(&task->idle, on_idle);
  arm(task);
  return &task->task;
}

ls_task *ls_set_prepare(ls_callback *callback, void *data) {
  struct handle_task *task = new_handle_task(LS_PREPARE, callback, data);
  uv_prepare_init(ls__loop(), &task->prepare);
  uv_prepare_start(&task->prepare, on_prepare);
  arm(task);
  return &task->task;
}

/* Immediates share one check handle, which runs them. While there are any, an idle handle that does
 * nothing keeps the loop alive and stops poll from sleeping. */
static struct ls__queue immediates = TAILQ_HEAD_INITIALIZER(immediates);
static uv_check_t immediate_runner;
static uv_idle_t stay_awake;

static void do_nothing(uv_idle_t *idle) {
  (void)idle;
}

static void take_immediate(ls_task *task) {
  TAILQ_REMOVE(&immediates, task, link);
  if (TAILQ_EMPTY(&immediates))
    uv_idle_stop(&stay_awake);
}

static void finish_immediate(ls_task *task) {
  ls__release(task);
  free(task);
}

static void run_immediates(uv_check_t *check) {
  (void)check;
  /* Those that are set from here on line up behind this mark, and wait for the next turn. */
  ls_task end_of_turn;
  TAILQ_INSERT_TAIL(&immediates, &end_of_turn, link);
  for (ls_task *task; (task = TAILQ_FIRST(&immediates)) != &end_of_turn;) {
    take_immediate(task);
    ls__call(task);
    finish_immediate(task);
    ls__drain();
  }
  take_immediate(&end_of_turn);
}

ls_task *ls_set_immediate(ls_callback *callback, void *data) {
  if (!immediate_runner.loop) {
    uv_idle_init(ls__loop(), &stay_awake);
    uv_check_init(ls__loop(), &immediate_runner);
    uv_check_start(&immediate_runner, run_immediates);
    uv_unref((uv_handle_t *)&immediate_runner);
  }
  ls_task *task = ls__new_task(sizeof *task, LS_IMMEDIATE, (void (*)(void))callback, data);
  TAILQ_INSERT_TAIL(&immediates, task, link);
  uv_idle_start(&stay_awake, do_nothing);
  ls__schedule(task);
  return task;
}

void ls__stop_immediates(void) {
  if (immediate_runner.loop) {
    uv_close((uv_handle_t *)&immediate_runner, NULL);
    uv_close((uv_handle_t *)&stay_awake, NULL);
  }
}

void ls_clear(ls_task *task) {
  task->is_cleared = true;
  if (task->is_running)
    return; /* it is finished when its callback returns */
  if (task->event.kind == LS_IMMEDIATE) {
    take_immediate(task);
    finish_immediate(task);
  } else {
    finish_handle_task((struct handle_task *)task);
  }
}
