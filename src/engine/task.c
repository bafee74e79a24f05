/* The life of a task, the event hooks and the two microtask queues. */
#include "engine/task.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define CALL_HOOK(table, name, ...)                                                                \
  do {                                                                                             \
    if (table.name)                                                                                \
      table.name(__VA_ARGS__);                                                                     \
  } while (0)

/* A watcher's hooks enclose the program's own, so that it sees them as part of each run. */
static struct ls_hooks watcher, own;
static ls_task script = {.event = {.kind = LS_SCRIPT}};
static struct ls__queue ticks = TAILQ_HEAD_INITIALIZER(ticks);
static struct ls__queue jobs = TAILQ_HEAD_INITIALIZER(jobs);

uv_loop_t *ls__loop(void) {
  return uv_default_loop();
}

void ls_set_hooks(const struct ls_hooks *table) {
  own = *table;
  CALL_HOOK(own, start, ls__loop());
  CALL_HOOK(own, begin, &script.event);
}

/* A preloaded library can watch an unchanged program by defining this table. */
__attribute__((constructor)) static void start_up(void) {
  signal(SIGPIPE, SIG_IGN); /* a failed write is reported to its callback */
  const struct ls_hooks *preloaded = dlsym(RTLD_DEFAULT, "ls_preloaded_hooks");
  if (preloaded)
    watcher = *preloaded;
  CALL_HOOK(watcher, start, ls__loop());
  CALL_HOOK(watcher, begin, &script.event);
}

void *ls__allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) {
    fputs("loopscope engine: out of memory\n", stderr);
    abort();
  }
  return memory;
}

void *ls__new_task(size_t size, enum ls_kind kind, void (*callback)(void), void *data) {
  ls_task *task = ls__allocate(size);
  task->event.kind = kind;
  task->event.callback = callback;
  task->data = data;
  return task;
}

void ls__schedule(ls_task *task) {
  CALL_HOOK(watcher, schedule, &task->event);
  CALL_HOOK(own, schedule, &task->event);
}

void ls__begin(ls_task *task) {
  task->is_running = true;
  CALL_HOOK(watcher, begin, &task->event);
  CALL_HOOK(own, begin, &task->event);
}

void ls__end(ls_task *task) {
  CALL_HOOK(own, end, &task->event);
  CALL_HOOK(watcher, end, &task->event);
  task->is_running = false;
}

void ls__release(ls_task *task) {
  CALL_HOOK(own, release, &task->event);
  CALL_HOOK(watcher, release, &task->event);
}

void ls__call(ls_task *task) {
  ls__begin(task);
  if (task->event.callback)
    ((ls_callback *)task->event.callback)(task->data);
  ls__end(task);
}

static void queue_microtask(struct ls__queue *queue, enum ls_kind kind, ls_callback *callback,
                            void *data) {
  ls_task *task = ls__new_task(sizeof *task, kind, (void (*)(void))callback, data);
  TAILQ_INSERT_TAIL(queue, task, link);
  ls__schedule(task);
}

void ls_next_tick(ls_callback *callback, void *data) {
  queue_microtask(&ticks, LS_TICK, callback, data);
}

void ls_queue_job(ls_callback *callback, void *data) {
  queue_microtask(&jobs, LS_JOB, callback, data);
}

static void empty(struct ls__queue *queue) {
  for (ls_task *task; (task = TAILQ_FIRST(queue)) != NULL;) {
    TAILQ_REMOVE(queue, task, link);
    ls__call(task);
    ls__release(task);
    free(task);
  }
}

/* A tick that a job queues waits until the jobs have run out, exactly as in Node. */
void ls__drain(void) {
  do {
    empty(&ticks);
    empty(&jobs);
  } while (!TAILQ_EMPTY(&ticks));
}

ls_task *ls__script(void) {
  return &script;
}

void ls__finish(void) {
  if (watcher.finish)
    watcher.finish();
  if (own.finish)
    own.finish();
}

void ls_print(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  putchar('\n');
  fflush(stdout);
  va_end(arguments);
}
