/* Hands each resource of which async_hooks tells to the file that follows its kind. */
#ifndef PROBE_NODE_ASYNC_HOOKS_H
#define PROBE_NODE_ASYNC_HOOKS_H

#include "probe/v8/js.h"

void async_hooks_on_init(uint64_t async_id, const char *type, uint64_t trigger_id,
                         napi_value object);
void async_hooks_on_before(uint64_t async_id);
void async_hooks_on_after(uint64_t async_id);

#endif
