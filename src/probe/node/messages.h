/* The messages between a loop and its worker or its forked child. */
#ifndef PROBE_NODE_MESSAGES_H
#define PROBE_NODE_MESSAGES_H

#include "trace/event.h"

/* Of a worker, `pid` is 0. One is recorded as sent once that has not thrown. */
void messages_record(uint32_t pid, uint32_t thread, uint32_t flags);

#endif
