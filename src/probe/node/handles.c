#include "probe/node/handles.h"

#include "probe/loop/libuv_queues.h"
#include "probe/loop/phases.h"
#include "probe/loop/watch.h"
#include "probe/node/closings.h"
#include "probe/node/names.h"
#include "probe/node/signals.h"
#include "probe/node/wraps.h"

/* With more than a few, they are looked at only until libuv's count of active ones is explained. */
enum { FEW_HANDLES = 256, NEWEST_TRIED_FIRST = 4 };

struct handles {
  GQueue open;       /* resources, the oldest first */
  GList *last_found; /* among those: a program tends to go through its handles in order */
  GPtrArray *workers;
  GPtrArray *others; /* libuv's handles that have no resource */
  unsigned counted;  /* of the open ones, how many were active when they were last looked at */
  unsigned active;   /* libuv's count, likewise */
};

void handles_start(void) {
  isolate->handles = g_new(struct handles, 1);
  *isolate->handles = (struct handles){.workers = g_ptr_array_new(), .others = g_ptr_array_new()};
}

void handles_add_worker(struct resource *resource, napi_value object) {
  resource->object = js_keep(object);
  g_ptr_array_add(isolate->handles->workers, resource);
}

void handles_remove_worker(struct resource *resource) {
  js_release(&resource->object);
  g_ptr_array_remove(isolate->handles->workers, resource);
}

static bool keeps_alive(const uv_handle_t *handle) {
  return uv_is_active(handle) && uv_has_ref(handle);
}

static void count(struct resource *resource, bool is_active) {
  isolate->handles->counted += (unsigned)(is_active - resource->is_counted);
  resource->is_counted = is_active;
}

void handles_update(struct resource *resource) {
  const uv_handle_t *handle = resource->handle;
  napi_value worker = resource->object;
  bool is_awaited =
      handle ? keeps_alive(handle)
             : worker && js_is_true(js_call(worker, js_get_named(worker, "hasRef"), 0, NULL));
  count(resource, handle && is_awaited);
  if (handle && handle->type == UV_SIGNAL) {
    signals_let_wait(resource);
  } else if (!is_awaited) {
    if (resource->step.id != 0 && !resource->is_ready)
      resources_drop(resource, DROP_STOPPED);
  } else if (resource->step.id == 0) {
    if (handle && !resource->schedule.previous && !resource->name)
      names_name_handle(resource);
    resources_let_wait(resource, 0);
  }
}

static void update_until_explained(struct handles *handles) {
  unsigned wanted = handles->active;
  for (guint i = 0; i < handles->others->len; i++)
    wanted -= keeps_alive(handles->others->pdata[i]);
  const uv_handle_t *closing = watch->uv->closing_handles;
  struct resource *closed = closing ? wraps_find_open(closing->data) : NULL;
  if (closed)
    handles_update(closed);
  GList *each = handles->open.tail;
  for (int i = 1; i < NEWEST_TRIED_FIRST; i++)
    each = each->prev;
  for (; each; each = each->next)
    handles_update(each->data);
  for (guint left = handles->open.length; left > 0 && handles->counted != wanted; left--) {
    each = handles->last_found ? handles->last_found : handles->open.head;
    handles_update(each->data);
    handles->last_found = handles->counted == wanted ? each : each->next;
  }
}

void handles_review(void) {
  struct handles *handles = isolate->handles;
  bool has_many = handles->open.length > FEW_HANDLES;
  if (has_many && (watch->uv->active_handles == handles->active || phases_have_ended()))
    return;
  handles->active = watch->uv->active_handles;
  if (has_many)
    update_until_explained(handles);
  for (GList *each = handles->open.head; each && !has_many; each = each->next)
    handles_update(each->data);
  for (guint i = 0; i < handles->workers->len; i++)
    handles_update(handles->workers->pdata[i]);
}

static void adopt(uv_handle_t *handle) {
  struct resource *resource = wraps_of_handle(handle);
  if (!resource || resource->handle) {
    g_ptr_array_add(isolate->handles->others, handle);
    return;
  }
  resource->handle = handle;
  resource->link = (GList){.data = resource};
  g_queue_push_tail_link(&isolate->handles->open, &resource->link);
  wraps_add_open(resource);
  if (handle->type == UV_SIGNAL)
    signals_add(resource);
}

void handles_catch_up(void) {
  libuv_queues_for_new_handles(adopt);
  if (watch->uv->active_handles != isolate->handles->active)
    handles_review();
}

void handles_remove(uv_handle_t *handle) {
  struct handles *handles = isolate->handles;
  struct resource *resource = wraps_take_open(handle);
  if (!resource) {
    g_ptr_array_remove_fast(handles->others, handle);
    return;
  }
  if (resource->step.id != 0)
    resources_drop(resource, DROP_STOPPED);
  signals_remove(resource);
  names_forget(resource);
  closings_begin(resource);
  count(resource, false);
  resource->handle = NULL;
  if (handles->last_found == &resource->link)
    handles->last_found = resource->link.next;
  g_queue_unlink(&handles->open, &resource->link);
}
