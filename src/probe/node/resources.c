#include "probe/node/resources.h"

enum { FEWEST_TO_SWEEP = 4096 };

struct resources {
  GHashTable *by_async_id;
  guint next_sweep; /* at this size */
};

static void forget_name(struct resource *resource) {
  if (resource->name)
    g_string_free(g_steal_pointer(&resource->name), true);
}

static void free_resource(gpointer data) {
  struct resource *resource = data;
  forget_name(resource);
  js_release(&resource->object);
  js_release(&resource->life);
  g_free(resource);
}

void resources_start(void) {
  isolate->resources = g_new(struct resources, 1);
  *isolate->resources =
      (struct resources){g_hash_table_new_full(NULL, NULL, NULL, free_resource), FEWEST_TO_SWEEP};
}

struct resource *resources_find(uint64_t async_id) {
  return g_hash_table_lookup(isolate->resources->by_async_id, GSIZE_TO_POINTER(async_id));
}

void resources_forget(struct resource *resource) {
  g_hash_table_remove(isolate->resources->by_async_id, GSIZE_TO_POINTER(resource->step.async_id));
}

struct resource *resources_add(uint64_t async_id, enum kind kind) {
  struct resource *resource = g_new0(struct resource, 1);
  resource->step = (struct step){.kind = kind, .async_id = async_id};
  g_hash_table_insert(isolate->resources->by_async_id, GSIZE_TO_POINTER(async_id), resource);
  return resource;
}

static gboolean is_dead(gpointer async_id, gpointer data, gpointer unused) {
  (void)async_id, (void)unused;
  const struct resource *resource = data;
  return resource->is_mortal && !resource->life && !resource->step.id && !resource->handle;
}

struct resource *resources_add_mortal(uint64_t async_id, enum kind kind, napi_value object) {
  struct resources *all = isolate->resources;
  if (g_hash_table_size(all->by_async_id) >= all->next_sweep) {
    g_hash_table_foreach_remove(all->by_async_id, is_dead, NULL);
    all->next_sweep = MAX(g_hash_table_size(all->by_async_id) * 3 / 2, FEWEST_TO_SWEEP);
  }
  struct resource *resource = resources_add(async_id, kind);
  resource->is_mortal = true;
  js_hold_weakly(&resource->life, object);
  return resource;
}

static void pass_name_on(struct resource *resource) {
  if (!resource->name || !resource->step.id)
    return;
  record_name(resource->step.id, resource->name_flags, resource->name);
  forget_name(resource);
}

void resources_name(struct resource *resource, GString *name, uint32_t flags) {
  forget_name(resource);
  resource->name = name;
  resource->name_flags = (uint8_t)flags;
  pass_name_on(resource);
}

void resources_schedule(struct resource *resource, uint32_t flags, uint32_t body) {
  struct step *step = &resource->step;
  resource->schedule.origin =
      record_origin(step->kind, step->site, body,
                    resource->calls_user_at_end ? ORIGIN_TAKES_CALLBACK : "", resource->type);
  resource->schedule.flags = flags;
  step->is_users = flags & SCHEDULE_USER;
  if (!resource->schedule.frame || resource->schedule.maker == recorder_running())
    resource->schedule.maker = 0;
  step->id = record_schedule(resource->schedule);
  resource->schedule.frame = 0;
  pass_name_on(resource);
}

void resources_let_wait(struct resource *resource, uint32_t flags) {
  if (!resource->step.site) /* a connection, which Node makes before it calls its server back */
    resource->step.site = steps_running()->site;
  resources_schedule(
      resource, flags | (resource->step.site || resource->is_way_to_parent ? SCHEDULE_STAND_IN : 0),
      0);
}

void resources_make_ready(struct resource *resource, enum queue queue) {
  record_ready(resource->step.id, queue, 0);
  resource->is_ready = true;
  resource->ready_queue = queue;
}

void resources_drop(struct resource *resource, enum drop_reason reason) {
  record_drop(resource->step.id, reason, 0);
  resource->schedule.previous = resource->step.id;
  resource->step.id = 0;
  resource->is_ready = false;
}

void resources_begin(struct resource *resource) {
  steps_begin(resource->step);
  resource->schedule.previous = resource->step.id;
  resource->step.id = 0;
  resource->is_ready = false;
}
