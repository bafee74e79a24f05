/* Node's requests and handles: when they wait, when libuv queues them, and what they stand for. */
#ifndef PROBE_NODE_IO_H
#define PROBE_NODE_IO_H

#include "probe/node/resources.h"

void io_start(void);
/* False unless the type is one of Node's native ones. Any other is only a scope inside a step. */
bool io_add(uint64_t async_id, const char *type, napi_value object);
/* A worker's parentPort, or a child's channel: it was made before there were hooks. */
void io_add_way_to_parent(napi_value object, bool is_port);
void io_begin(struct resource *resource);
void io_end(struct resource *resource);

void io_catch_up(void);
void io_leave_phase(enum phase phase);
void io_request_ready(uv_req_t *request, enum queue queue);
void io_handle_ready(uv_handle_t *handle, enum queue queue);

#endif
