/* Asking V8 for a stack costs several times what a callback does, and a busy program asks for the
 * same few again and again. This recognises a stack that has been seen, from the machine's own. */
#ifndef PROBE_NODE_STACK_CACHE_H
#define PROBE_NODE_STACK_CACHE_H

#include "probe/node/stack.h"

/* Call it from the preload, whose callers are all interpreted. */
void stack_cache_start(void);

/* Returns what stack_capture would. Only for a call that comes straight from V8 or Node-API: code
 * such as libuv keeps no frame pointers. */
struct sample stack_cache_sample(int depth);

#endif
