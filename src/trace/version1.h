/* Reads the events of format version 1 as those of today. */
#ifndef TRACE_VERSION1_H
#define TRACE_VERSION1_H

#include "trace/event.h"

enum { VERSION1_MOST_EVENTS = 2 };

/* Returns as codec_decode does. One old event becomes `*count` new ones. */
ptrdiff_t version1_decode(const uint8_t *bytes, size_t length,
                          struct event events[VERSION1_MOST_EVENTS], int *count);

#endif
