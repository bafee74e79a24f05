/* Keeps up with which of Node's open handles, and workers, are waited for. Nothing announces that.
 */
#ifndef PROBE_NODE_HANDLES_H
#define PROBE_NODE_HANDLES_H

#include "probe/node/resources.h"

void handles_start(void);
void handles_add_worker(struct resource *resource, napi_value object);
void handles_remove_worker(struct resource *resource);
/* libuv has begun to close it. */
void handles_remove(uv_handle_t *handle);

void handles_update(struct resource *resource);
void handles_catch_up(void);
/* A step may have started one handle and stopped another, which leaves libuv's count as it was. */
void handles_review(void);

#endif
