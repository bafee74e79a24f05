/* Records what the program writes to standard output and standard error. */
#ifndef PROBE_CALLS_OUTPUT_H
#define PROBE_CALLS_OUTPUT_H

#include <stdbool.h>
#include <sys/uio.h>

struct output {
  int fd;
  const struct iovec *parts;
  int count;
  size_t recorded; /* so many of the first bytes have been recorded already */
  bool samples_stack;
};

/* Does what writev would, for a descriptor that leads to `stream`. */
ssize_t output_write(int stream, struct output output);

/* From within the probe: the program has printed this, in the running step. */
void output_record(int stream, const void *bytes, size_t length, unsigned frame);

#endif
