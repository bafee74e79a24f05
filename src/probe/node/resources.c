#include "probe/node/resources.h"

void resources_start(void) {
  isolate->resources = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

struct resource *resources_find(uint64_t async_id) {
  return g_hash_table_lookup(isolate->resources, GSIZE_TO_POINTER(async_id));
}

void resources_forget(struct resource *resource) {
  js_release(&resource->object);
  g_hash_table_remove(isolate->resources, GSIZE_TO_POINTER(resource->step.async_id));
}

struct resource *resources_add(uint64_t async_id, enum kind kind) {
  struct resource *resource = g_new0(struct resource, 1);
  resource->step = (struct step){.kind = kind, .async_id = async_id};
  g_hash_table_insert(isolate->resources, GSIZE_TO_POINTER(async_id), resource);
  return resource;
}

void resources_begin(struct resource *resource) {
  steps_begin(resource->step);
  resource->schedule.previous = resource->step.id;
  resource->step.id = 0;
  resource->is_ready = false;
}
