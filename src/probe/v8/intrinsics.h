/* The C++ functions that V8's generated code calls, found by name in V8's own list of them. */
#ifndef PROBE_V8_INTRINSICS_H
#define PROBE_V8_INTRINSICS_H

#include "probe/v8/heap.h"

/* The arguments lie downwards from `first`, and serve as handles. */
typedef uintptr_t intrinsic(int count, const uintptr_t *first, void *in_v8);

/* From here on isolate->on_throw is called. False if the list, or one of those that are used here,
 * is not found. */
bool intrinsics_start(void);

/* Has generated code call `replacement`. Returns the real one, or NULL if there is none. */
intrinsic *intrinsics_replace(const char *name, intrinsic *replacement);

/* The variable of that name, which this context must itself hold. NULL if it is not initialized.
 * The name must be V8's one string for its text, or the search can crash. */
napi_value intrinsics_load_variable(napi_value context, napi_value name);

/* For a suspended generator, from its innermost scope out: an internal array that starts with the
 * kind of scope and an object of its variables. NULL beyond the last. */
napi_value intrinsics_scope_of_generator(napi_value generator, int index);

#endif
