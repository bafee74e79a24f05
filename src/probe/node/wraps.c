#include "probe/node/wraps.h"

#include "probe/node/async_ids.h"
#include "probe/process/process.h"

enum { LOWEST_ADDRESS = 1 << 16 };

void wraps_start(void) {
  isolate->open_wraps = g_hash_table_new(NULL, NULL);
}

/* The next field, from `*index` on, that may point to Node's own object; or NULL. Others hold a
 * value of JavaScript's, or a small number. */
static const void *next_pointer(napi_value object, int *index) {
  for (int count = js_is(object, napi_object) ? v8.internal_field_count(object) : 0;
       *index < count;) {
    uintptr_t field = *v8.internal_field(object, (*index)++);
    if (field >= LOWEST_ADDRESS && field % sizeof(void *) == 0 && (uint32_t)field != 0)
      return (const void *)field;
  }
  return NULL;
}

void wraps_check(napi_value object, uint64_t async_id) {
  int index = 0; /* it stays so if the object only stands for the wrap */
  for (const void *wrap; !isolate->wraps_are_checked && (wrap = next_pointer(object, &index));)
    isolate->wraps_are_checked = async_id_of_wrap(wrap) == async_id;
  if (index > 0 && !isolate->wraps_are_checked && process.is_target)
    process_refuse("it keeps async ids in a way that loopscope does not know");
}

uint64_t wraps_async_id_of(napi_value object) {
  uint64_t async_id = 0;
  const void *wrap;
  for (int index = 0; (wrap = next_pointer(object, &index));) /* an earlier one is a constant's */
    async_id = async_id_of_wrap(wrap) ? async_id_of_wrap(wrap) : async_id;
  return async_id;
}

struct resource *wraps_of_handle(const uv_handle_t *handle) {
  struct resource *resource = resources_find(async_id_of_member(handle, handle->data));
  return resource && resource->step.kind == KIND_HANDLE && !resource->object ? resource : NULL;
}

struct resource *wraps_of_request(const uv_req_t *request) {
  struct resource *resource =
      resources_find(request->type == UV_WORK ? async_id_of_work(request)
                                              : async_id_of_member(request, request->data));
  bool is_request =
      resource && (resource->step.kind == KIND_POOL || resource->step.kind == KIND_REQUEST);
  return is_request ? resource : NULL;
}

void wraps_add_open(struct resource *resource) {
  g_hash_table_insert(isolate->open_wraps, resource->handle->data, resource);
}

struct resource *wraps_find_open(const void *wrap) {
  return g_hash_table_lookup(isolate->open_wraps, wrap);
}

struct resource *wraps_take_open(const uv_handle_t *handle) {
  struct resource *resource = wraps_find_open(handle->data);
  if (!resource || resource->handle != handle)
    return NULL;
  g_hash_table_remove(isolate->open_wraps, handle->data);
  return resource;
}

struct resource *wraps_open_of_object(napi_value object) {
  struct resource *resource = NULL;
  const void *wrap;
  for (int index = 0; !resource && (wrap = next_pointer(object, &index));)
    resource = wraps_find_open(wrap);
  return resource;
}
