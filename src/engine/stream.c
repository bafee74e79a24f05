/* Streams. libuv reports a finished write in the pending phase and a closed handle in close. */
#include "engine/task.h"

#include <stdlib.h>
#include <string.h>

struct ls_stream {
  uv_pipe_t pipe;
};

struct write_task {
  ls_task task;
  uv_write_t request;
  char text[];
};

static void on_closed(uv_handle_t *handle) {
  ls_task *task = handle->data;
  free(handle);
  if (!task)
    return;
  ls__call(task);
  ls__release(task);
  free(task);
  ls__drain();
}

ls_stream *ls_stream_open(int fd) {
  uv_handle_type type = uv_guess_handle(fd);
  if (type != UV_NAMED_PIPE)
    return NULL;
  ls_stream *stream = ls__allocate(sizeof *stream);
  uv_pipe_init(ls__loop(), &stream->pipe, false);
  if (uv_pipe_open(&stream->pipe, fd) == 0)
    return stream;
  uv_close((uv_handle_t *)&stream->pipe, on_closed);
  return NULL;
}

static void call_back(struct write_task *writing, int status) {
  if (writing->task.event.callback)
    ((ls_write_callback *)writing->task.event.callback)(status, writing->task.data);
}

static void on_written(uv_write_t *request, int status) {
  struct write_task *writing = request->data;
  ls__begin(&writing->task);
  call_back(writing, status);
  ls__end(&writing->task);
  ls__release(&writing->task);
  free(writing);
  ls__drain();
}

static void report_refusal(void *data) {
  struct write_task *writing = data;
  call_back(writing, writing->request.error);
  free(writing);
}

void ls_write(ls_stream *stream, const char *text, ls_write_callback *callback, void *data) {
  size_t length = strlen(text);
  struct write_task *writing =
      ls__new_task(sizeof *writing + length + 1, LS_WRITE, (void (*)(void))callback, data);
  memcpy(writing->text, text, length + 1);
  writing->task.event.is_internal = !callback;
  writing->request.data = writing;
  uv_buf_t buffer = {.base = writing->text, .len = length};
  int status = uv_write(&writing->request, (uv_stream_t *)&stream->pipe, &buffer, 1, on_written);
  if (status == 0) {
    ls__schedule(&writing->task);
  } else { /* even so, a callback never runs before the call that took it has returned */
    writing->request.error = status;
    ls_next_tick(report_refusal, writing);
  }
}

void ls_close(ls_stream *stream, ls_callback *callback, void *data) {
  ls_task *task = ls__new_task(sizeof *task, LS_CLOSE, (void (*)(void))callback, data);
  task->event.is_internal = !callback;
  stream->pipe.data = task;
  uv_close((uv_handle_t *)&stream->pipe, on_closed);
  ls__schedule(task);
}
