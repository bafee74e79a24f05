#include "probe/loop/printed.h"

#include "probe/loop/recorder.h"
#include "probe/process/children.h"
#include "probe/process/process.h"
#include "probe/process/streams.h"

enum { LARGEST_PIECE = 1 << 20 };

void printed_record(struct event output, const struct iovec *parts, size_t start, size_t end) {
  output.output.is_to_pass_on = process_swallows_output() && !process.settings->swallow_output;
  for (size_t offset = 0; offset < end; offset += parts->iov_len, parts++) {
    size_t part_end = MIN(offset + parts->iov_len, end);
    for (size_t at = MAX(start, offset); at < part_end; at += LARGEST_PIECE) {
      output.text = (const char *)parts->iov_base + (at - offset);
      output.text_length = MIN(part_end - at, LARGEST_PIECE);
      record(&output);
    }
  }
}

void printed_in_background(int stream, const struct iovec *parts, size_t start, size_t end) {
  struct event output = {.type = EVENT_OUTPUT,
                         .output = {.fd = (uint32_t)stream, .is_background = true}};
  printed_record(output, parts, start, end);
}

void printed_by_kernel(int fd, const struct iovec *parts, size_t length) {
  int stream = streams_find(fd);
  if (stream && process_swallows_output())
    children_note_use_of_outlets();
  else if (stream)
    printed_in_background(stream, parts, 0, length);
  children_await_output();
}
