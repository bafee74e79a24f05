#include "runtime/runtimes.h"

#include "base/failure.h"

#include <string.h>

extern const struct runtime node_runtime, engine_runtime;

const struct runtime *const runtimes[RUNTIME_COUNT] = {
    [RUNTIME_NODE] = &node_runtime,
    [RUNTIME_ENGINE] = &engine_runtime,
};

const struct runtime *runtime_for_source(const char *path) {
  for (enum runtime_id id = 0; id < RUNTIME_COUNT; id++)
    if (runtimes[id]->source_suffix && g_str_has_suffix(path, runtimes[id]->source_suffix))
      return runtimes[id];
  return runtimes[RUNTIME_NODE];
}

const struct runtime *runtime_for_contents(const char *start, size_t length) {
  for (enum runtime_id id = 0; id < RUNTIME_COUNT; id++) {
    const char *signature = runtimes[id]->signature;
    if (signature && length >= strlen(signature) && !memcmp(start, signature, strlen(signature)))
      return runtimes[id];
  }
  return runtimes[RUNTIME_NODE];
}

bool runtime_is_available(const struct runtime *runtime, const struct runtime_options *options,
                          GError **error) {
  if (!HAVE_PROBE)
    return fail(error,
                "this loopscope was built without its probe, which needs Linux with glibc, so it "
                "runs no program. It opens recordings: give it the name of one");
  return !runtime->is_available || runtime->is_available(options, error);
}

const struct resource_type *runtime_resource_type(enum runtime_id id, const char *type) {
  for (const struct resource_type *each = runtimes[id]->resource_types; *type && each && each->type;
       each++)
    if (strcmp(each->type, type) == 0)
      return each;
  return NULL;
}
