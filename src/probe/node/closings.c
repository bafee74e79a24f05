#include "probe/node/closings.h"

#include "probe/node/listeners.h"

/* Both are by the server's async id. */
struct closings {
  GHashTable *open_wraps, *waiting;
};

void closings_start(void) {
  isolate->closings = g_new(struct closings, 1);
  *isolate->closings =
      (struct closings){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
}

void closings_add_server(const struct resource *server, napi_value wrap) {
  g_hash_table_insert(isolate->closings->open_wraps, GSIZE_TO_POINTER(server->step.async_id),
                      js_keep(wrap));
}

void closings_begin(const struct resource *resource) {
  gpointer key = GSIZE_TO_POINTER(resource->step.async_id);
  napi_value wrap = NULL;
  if (!g_hash_table_steal_extended(isolate->closings->open_wraps, key, NULL, (gpointer *)&wrap))
    return;
  HANDLE_SCOPE;
  napi_value server = js_call_preload("ownerOf", 1, (napi_value[]){wrap});
  js_release(&wrap);
  uint32_t callback =
      js_id(js_peek(server, "_connections")) > 0 ? listeners_of(server, "close").users : 0;
  if (!callback)
    return;
  uint32_t id = record_schedule((struct schedule){
      .origin = record_origin(KIND_REQUEST, callback, callback, "", ORIGIN_SERVER_CLOSE),
      .flags = SCHEDULE_STAND_IN | SCHEDULE_PASSIVE});
  g_hash_table_insert(isolate->closings->waiting, key, GUINT_TO_POINTER(id));
}

uint32_t closings_end(uint64_t async_id) {
  gpointer found = NULL;
  g_hash_table_steal_extended(isolate->closings->waiting, GSIZE_TO_POINTER(async_id), NULL, &found);
  uint32_t id = GPOINTER_TO_UINT(found);
  if (id)
    record_drop(id, DROP_STOPPED, 0);
  return id;
}
