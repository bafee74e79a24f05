/* Finds the resource behind one of libuv's requests or handles. */
#ifndef PROBE_NODE_WRAPS_H
#define PROBE_NODE_WRAPS_H

#include "probe/node/resources.h"

void wraps_start(void);

/* Holds the way in which they are found to a new resource's object, until one has proved it. No
 * object is made for the purpose, as that would use up an async id that the program can print. */
void wraps_check(napi_value object, uint64_t async_id);

/* 0 if it has none. */
uint64_t wraps_async_id_of(napi_value object);

/* NULL if it is not one of Node's. */
struct resource *wraps_of_handle(const uv_handle_t *handle);
struct resource *wraps_of_request(const uv_req_t *request);

/* While its handle is open a resource is kept by its wrap too, as an agent gives a socket a new
 * async id when it reuses it. */
void wraps_add_open(struct resource *resource);
struct resource *wraps_take_open(const uv_handle_t *handle);
struct resource *wraps_find_open(const void *wrap);
struct resource *wraps_open_of_object(napi_value object);

#endif
