/* A variable that an inner function uses lives in a context on the heap, not in its frame. Each
 * context leads to the one around it, and to a description that has the names. */
#ifndef PROBE_V8_CONTEXTS_H
#define PROBE_V8_CONTEXTS_H

#include "probe/v8/intrinsics.h"

struct context_variable {
  napi_value name;
  int slot;
};

/* NULL beyond the outermost that has variables. */
napi_value contexts_outer(napi_value context);

/* Appends a struct context_variable for each. Some are V8's own, with names that no program has. */
void contexts_list(napi_value context, GArray *variables);

/* NULL if it is not initialized. */
napi_value contexts_read(napi_value context, struct context_variable variable);

#endif
