/* Reading a file takes four trips to the thread pool: open, stat, read and close. */
#include "engine/task.h"

#include <stdlib.h>
#include <string.h>

enum { UNKNOWN_SIZE_GUESS = 4096 };

struct read_task {
  ls_task task;
  uv_fs_t request;
  uv_file file;
  int status;
  char *bytes;
  size_t length, capacity;
  bool knows_size; /* files such as those in /proc claim to be empty */
};

static void on_trip_done(uv_fs_t *request);

static void reserve(struct read_task *reading, size_t capacity) {
  char *larger = ls__allocate(capacity + 1);
  if (reading->bytes)
    memcpy(larger, reading->bytes, reading->length);
  free(reading->bytes);
  reading->bytes = larger;
  reading->capacity = capacity;
}

static void read_more(struct read_task *reading) {
  if (reading->length == reading->capacity)
    reserve(reading, reading->capacity * 2);
  uv_buf_t room = {.base = reading->bytes + reading->length,
                   .len = reading->capacity - reading->length};
  uv_fs_read(ls__loop(), &reading->request, reading->file, &room, 1, -1, on_trip_done);
}

static void start_next_trip(struct read_task *reading, uv_fs_type done, ssize_t result) {
  if (done == UV_FS_OPEN) {
    reading->file = (uv_file)result;
    uv_fs_fstat(ls__loop(), &reading->request, reading->file, on_trip_done);
  } else if (done == UV_FS_FSTAT && result == 0) {
    size_t size = reading->request.statbuf.st_size;
    reading->knows_size = size > 0;
    reserve(reading, reading->knows_size ? size : UNKNOWN_SIZE_GUESS);
    read_more(reading);
  } else {
    reading->length += result > 0 ? (size_t)result : 0;
    if (result <= 0 || (reading->knows_size && reading->length == reading->capacity))
      uv_fs_close(ls__loop(), &reading->request, reading->file, on_trip_done);
    else
      read_more(reading);
  }
  ls__schedule(&reading->task);
}

static void on_trip_done(uv_fs_t *request) {
  struct read_task *reading = request->data;
  ls_task *task = &reading->task;
  uv_fs_type done = request->fs_type;
  ssize_t result = request->result;
  uv_fs_req_cleanup(request);
  if (result < 0 && reading->status == 0)
    reading->status = (int)result;

  bool is_last = done == UV_FS_CLOSE || (done == UV_FS_OPEN && result < 0);
  task->event.is_internal = !is_last;
  ls__begin(task);
  if (is_last) {
    ls_read_callback *callback = (ls_read_callback *)task->event.callback;
    bool failed = reading->status < 0;
    callback(reading->status, failed ? NULL : reading->bytes, failed ? 0 : reading->length,
             task->data);
  } else {
    start_next_trip(reading, done, result);
  }
  ls__end(task);

  if (is_last) {
    ls__release(task);
    free(reading->bytes);
    free(reading);
  }
  ls__drain();
}

void ls_read_file(const char *path, ls_read_callback *callback, void *data) {
  struct read_task *reading =
      ls__new_task(sizeof *reading, LS_READ_FILE, (void (*)(void))callback, data);
  reading->request.data = reading;
  uv_fs_open(ls__loop(), &reading->request, path, UV_FS_O_RDONLY, 0, on_trip_done);
  ls__schedule(&reading->task);
}
