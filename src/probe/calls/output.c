#include "probe/calls/output.h"

#include "probe/loop/gate.h"
#include "probe/loop/printed.h"
#include "probe/loop/running.h"
#include "probe/loop/watch.h"
#include "probe/process/children.h"
#include "probe/process/interpose.h"
#include "probe/process/streams.h"

static struct event in_running_step(int stream, uint32_t frame) {
  running_claim(0, ENTRY_FUNCTION);
  return (struct event){
      .type = EVENT_OUTPUT,
      .output = {.fd = (uint32_t)stream, .frame = frame, .is_background = !recorder_running()}};
}

void output_record(int stream, const void *bytes, size_t length, unsigned frame) {
  children_await_output();
  printed_record(in_running_step(stream, frame), &(struct iovec){(void *)bytes, length}, 0, length);
}

static ssize_t write_or_swallow(const struct output *output) {
  if (!process_swallows_output())
    return REAL(writev)(output->fd, output->parts, output->count);
  ssize_t length = 0;
  for (int i = 0; i < output->count; i++)
    length += (ssize_t)output->parts[i].iov_len;
  return length;
}

static void record_written(int stream, const struct output *output, size_t length) {
  if (!gate_enter()) {
    printed_in_background(stream, output->parts, output->recorded, length);
    return;
  }
  uint32_t frame = 0;
  if (output->samples_stack) {
    gate_catch_up();
    frame = watch->adapter->sample_stack();
  }
  printed_record(in_running_step(stream, frame), output->parts, output->recorded, length);
  gate_leave();
}

ssize_t output_write(int stream, struct output output) {
  if (gate_is_in_signal_handler() && output.recorded == 0)
    return children_write_as_one(stream, output.fd, output.parts, output.count);
  if (children_may_have_written() && gate_enter()) {
    children_await_output();
    gate_leave();
  }
  /* The write itself takes the program's time, and may be interrupted by its signals. */
  ssize_t length = write_or_swallow(&output);
  if (length > (ssize_t)output.recorded)
    record_written(stream, &output, (size_t)length);
  return length;
}

EXPORTED ssize_t writev(int fd, const struct iovec *parts, int count) {
  int stream = process.is_active ? streams_find(fd) : 0;
  return stream ? output_write(stream, (struct output){fd, parts, count, .samples_stack = true})
                : REAL(writev)(fd, parts, count);
}

EXPORTED ssize_t write(int fd, const void *bytes, size_t length) {
  int stream = process.is_active ? streams_find(fd) : 0;
  struct iovec part = {(void *)bytes, length};
  return stream ? output_write(stream, (struct output){fd, &part, 1, .samples_stack = true})
                : REAL(write)(fd, bytes, length);
}
