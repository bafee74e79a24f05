#include "probe/output.h"

#include "probe/children.h"
#include "probe/interpose.h"
#include "probe/probe.h"
#include "probe/recorder.h"
#include "probe/streams.h"

#include <glib.h>
#include <unistd.h>

enum { LARGEST_PIECE = 1 << 20 };

/* Records the bytes of `parts` from `start` up to `end`. */
static void record_range(struct event event, const struct iovec *parts, size_t start, size_t end) {
  for (size_t offset = 0; offset < end; offset += parts->iov_len, parts++) {
    size_t part_end = MIN(offset + parts->iov_len, end);
    for (size_t at = MAX(start, offset); at < part_end; at += LARGEST_PIECE) {
      event.text = (const char *)parts->iov_base + (at - offset);
      event.text_length = MIN(part_end - at, LARGEST_PIECE);
      record(&event);
    }
  }
}

static struct event in_background(int stream) {
  return (struct event){.type = EVENT_OUTPUT,
                        .output = {.fd = (uint32_t)stream, .is_background = true}};
}

static struct event in_running_step(int stream, uint32_t frame) {
  record_claim(0, ENTRY_FUNCTION);
  return (struct event){
      .type = EVENT_OUTPUT,
      .output = {.fd = (uint32_t)stream, .frame = frame, .is_background = !recorder_running()}};
}

void output_record(int stream, const void *bytes, size_t length, unsigned frame) {
  children_await_output();
  record_range(in_running_step(stream, frame), &(struct iovec){(void *)bytes, length}, 0, length);
}

void output_note_written(int fd, const struct iovec *parts, size_t length) {
  int stream = streams_find(fd);
  if (stream && probe_settings()->swallow_output)
    children_note_use_of_outlets();
  else if (stream)
    record_range(in_background(stream), parts, 0, length);
  children_await_output();
}

static ssize_t write_or_swallow(const struct output *output) {
  if (!probe_settings()->swallow_output)
    return REAL(writev)(output->fd, output->parts, output->count);
  ssize_t length = 0;
  for (int i = 0; i < output->count; i++)
    length += (ssize_t)output->parts[i].iov_len;
  return length;
}

static void record_written(int stream, const struct output *output, size_t length) {
  if (!probe_enter()) {
    record_range(in_background(stream), output->parts, output->recorded, length);
    return;
  }
  uint32_t frame = 0;
  if (output->samples_stack) {
    probe_catch_up();
    frame = probe_runtime()->sample_stack();
  }
  record_range(in_running_step(stream, frame), output->parts, output->recorded, length);
  probe_leave();
}

ssize_t output_write(int stream, struct output output) {
  if (probe_is_in_signal_handler() && output.recorded == 0)
    return children_write_as_one(stream, output.fd, output.parts, output.count);
  if (children_may_have_written() && probe_enter()) {
    children_await_output();
    probe_leave();
  }
  /* The write itself takes the program's time, and may be interrupted by its signals. */
  ssize_t length = write_or_swallow(&output);
  if (length > (ssize_t)output.recorded)
    record_written(stream, &output, (size_t)length);
  return length;
}

EXPORTED ssize_t writev(int fd, const struct iovec *parts, int count) {
  int stream = probe_is_active() ? streams_find(fd) : 0;
  return stream ? output_write(stream, (struct output){fd, parts, count, .samples_stack = true})
                : REAL(writev)(fd, parts, count);
}

EXPORTED ssize_t write(int fd, const void *bytes, size_t length) {
  int stream = probe_is_active() ? streams_find(fd) : 0;
  struct iovec part = {(void *)bytes, length};
  return stream ? output_write(stream, (struct output){fd, &part, 1, .samples_stack = true})
                : REAL(write)(fd, bytes, length);
}
