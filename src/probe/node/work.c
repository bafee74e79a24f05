#include "probe/node/work.h"

#include "probe/calls/pool.h"
#include "probe/loop/libuv_queues.h"
#include "probe/node/async_ids.h"

#define ADDONS_TYPE "ADDONWORK"

struct work {
  uint64_t just_made;
  struct {
    uint64_t async_id;
    uint32_t site, frame;
  } latest_scope;
  GHashTable *anonymous; /* request → occurrence */
};

void work_start(void) {
  isolate->work = g_new(struct work, 1);
  *isolate->work = (struct work){.anonymous = g_hash_table_new(NULL, NULL)};
}

void work_note_made(uint64_t async_id) {
  isolate->work->just_made = async_id;
}

void work_note_scope(uint64_t async_id) {
  struct work *work = isolate->work;
  struct sample sample = steps_sample();
  work->latest_scope.async_id = work->just_made = async_id;
  work->latest_scope.site = steps_responsible_site(&sample);
  work->latest_scope.frame = stack_calling_frame(&sample);
}

void work_catch_up(void) {
  isolate->work->just_made = 0;
}

static struct resource *adopt_scope(void) {
  const struct work *work = isolate->work;
  struct resource *resource = resources_add(work->latest_scope.async_id, KIND_POOL);
  resource->type = ADDONS_TYPE;
  resource->step.site = work->latest_scope.site;
  resource->schedule.frame = work->latest_scope.frame;
  return resource;
}

static void add_anonymous(uv_req_t *request) {
  if (g_hash_table_contains(isolate->work->anonymous, request))
    return;
  struct resource passing = {.step.kind = KIND_POOL, .type = ADDONS_TYPE};
  resources_let_wait(&passing, 0);
  g_hash_table_insert(isolate->work->anonymous, request, GUINT_TO_POINTER(passing.step.id));
}

void work_submitted(uv_req_t *request) {
  const struct work *work = isolate->work;
  uint64_t async_id = async_id_of_work(request);
  struct resource *resource = resources_find(async_id);
  pool_note_use();
  if (!resource && async_id && async_id == work->latest_scope.async_id) {
    resource = adopt_scope();
  } else if (resource && g_strcmp0(resource->type, "ZLIB") == 0) {
    resource->step.kind = KIND_POOL;
    resource->is_reused = true;
  } else {
    if (!resource || resource->step.kind != KIND_POOL)
      add_anonymous(request);
    return;
  }
  if (resource->step.id == 0)
    resources_let_wait(resource, async_id == work->just_made ? 0 : SCHEDULE_MADE_EARLIER);
}

bool work_finish_anonymous(uv_req_t *request) {
  gpointer id;
  if (!g_hash_table_steal_extended(isolate->work->anonymous, request, NULL, &id))
    return false;
  libuv_queues_record_result(GPOINTER_TO_UINT(id), request);
  record_drop(GPOINTER_TO_UINT(id), DROP_STOPPED, 0);
  return true;
}
