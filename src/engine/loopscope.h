/* An event loop in the manner of Node's, on libuv. A process has one, as a Node program does, and
 * uses it from its main thread. See loopscope(3). */
#ifndef LOOPSCOPE_H
#define LOOPSCOPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ls_task ls_task;
typedef struct ls_stream ls_stream;

/* A `status` is 0, or a negative libuv error code. */
typedef void ls_callback(void *data);
typedef void ls_write_callback(int status, void *data);
typedef void ls_read_callback(int status, const char *bytes, size_t length, void *data);

/* Runs the loop until nothing is left to wait for. Call it once, at the end of main. */
void ls_run(void);

/* Prints a line, as printf would format it. */
void ls_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Microtasks. After every callback all the ticks run, then all the jobs, until both are empty. */
void ls_next_tick(ls_callback *callback, void *data);
void ls_queue_job(ls_callback *callback, void *data);

/* These two run once. The task may be cleared until its callback has returned. */
ls_task *ls_set_timeout(ls_callback *callback, void *data, uint32_t delay_ms);
ls_task *ls_set_immediate(ls_callback *callback, void *data);

/* These three repeat until they are cleared. */
ls_task *ls_set_interval(ls_callback *callback, void *data, uint32_t period_ms);
ls_task *ls_set_idle(ls_callback *callback, void *data);
ls_task *ls_set_prepare(ls_callback *callback, void *data);

void ls_clear(ls_task *task);

/* The bytes end in a NUL, which `length` leaves out, and last until the callback returns. */
void ls_read_file(const char *path, ls_read_callback *callback, void *data);

/* Takes over a pipe or a Unix socket. NULL if `fd` cannot serve as a stream. */
ls_stream *ls_stream_open(int fd);
/* The text is copied. Either callback may be NULL. */
void ls_write(ls_stream *stream, const char *text, ls_write_callback *callback, void *data);
void ls_close(ls_stream *stream, ls_callback *callback, void *data);

/* Event hooks. */

enum ls_kind {
  LS_SCRIPT, /* main, as far as ls_run */
  LS_TICK,
  LS_JOB,
  LS_TIMEOUT,
  LS_INTERVAL,
  LS_IMMEDIATE,
  LS_IDLE,
  LS_PREPARE,
  LS_READ_FILE,
  LS_WRITE,
  LS_CLOSE
};

/* What a hook is told of a task. The `data` of the task's libuv request or handle points here. */
struct ls_event {
  enum ls_kind kind;
  void (*callback)(void); /* only to identify it */
  uint32_t delay_ms;
  bool is_internal; /* this run is the engine's own, on the way to the callback */
  void *note;       /* for the hooks of ls_set_hooks, NULL at first */
};

struct uv_loop_s;

/* Any of them may be NULL. */
struct ls_hooks {
  void (*start)(struct uv_loop_s *loop);
  void (*schedule)(struct ls_event *event); /* once for each run */
  void (*begin)(struct ls_event *event);
  void (*end)(struct ls_event *event);
  void (*release)(struct ls_event *event); /* it has finished, or has been cleared */
  void (*finish)(void);                    /* the loop has returned, and is about to be closed */
};

/* Call it before anything is scheduled. */
void ls_set_hooks(const struct ls_hooks *hooks);

#endif
