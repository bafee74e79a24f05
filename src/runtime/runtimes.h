/* The table of runtimes. */
#ifndef RUNTIME_RUNTIMES_H
#define RUNTIME_RUNTIMES_H

#include "runtime/runtime.h"
#include "trace/event.h"

extern const struct runtime *const runtimes[RUNTIME_COUNT];

/* A file that no other runtime knows as its own is Node's, which runs any name. */
const struct runtime *runtime_for_source(const char *path);
const struct runtime *runtime_for_contents(const char *start, size_t length);

bool runtime_is_available(const struct runtime *runtime, const struct runtime_options *options,
                          GError **error);

/* NULL if the runtime has nothing to say of it. */
const struct resource_type *runtime_resource_type(enum runtime_id id, const char *type);

#endif
