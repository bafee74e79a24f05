/* Finds the resource behind one of libuv's requests or handles. */
#ifndef PROBE_NODE_WRAPS_H
#define PROBE_NODE_WRAPS_H

#include "probe/node/resources.h"

/* NULL if it is not one of Node's. */
struct resource *wraps_of_handle(const uv_handle_t *handle);
struct resource *wraps_of_request(const uv_req_t *request);

#endif
