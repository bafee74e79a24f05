/* Records bytes that have been printed. */
#ifndef PROBE_LOOP_PRINTED_H
#define PROBE_LOOP_PRINTED_H

#include "trace/event.h"

#include <sys/uio.h>

/* Sends the bytes of `parts` from `start` up to `end` as the text of events like this one. */
void printed_record(struct event output, const struct iovec *parts, size_t start, size_t end);
/* The same, as printed in no step. Safe on any thread. */
void printed_in_background(int stream, const struct iovec *parts, size_t start, size_t end);

/* From within the probe: the kernel has written this for the program. */
void printed_by_kernel(int fd, const struct iovec *parts, size_t length);

#endif
