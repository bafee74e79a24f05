#include "probe/node/io.h"

#include "probe/calls/pool.h"
#include "probe/loop/libuv_queues.h"
#include "probe/loop/phases.h"
#include "probe/loop/running.h"
#include "probe/loop/watch.h"
#include "probe/node/closings.h"
#include "probe/node/handles.h"
#include "probe/node/http.h"
#include "probe/node/names.h"
#include "probe/node/signals.h"
#include "probe/node/work.h"
#include "probe/node/wraps.h"
#include "probe/process/clock.h"

#include <string.h>

struct io {
  GHashTable *kinds; /* of Node's native types, by name */
  GArray *expected;  /* async ids of handles that libuv has queued */

  /* A request counts as waiting once libuv has it: a synchronous call makes one too. */
  struct resource *unsubmitted;
  unsigned requests_before;
  int64_t made_at;
  uint32_t continued_step; /* whose chain of requests goes on */
};

static enum kind kind_of_native(const char *type) {
  static const char *const pool[] = {"FSREQCALLBACK",      "FSREQPROMISE",
                                     "FILEHANDLECLOSEREQ", "GETADDRINFOREQWRAP",
                                     "GETNAMEINFOREQWRAP", NULL};
  static const char *const requests[] = {
      "TCPCONNECTWRAP", "PIPECONNECTWRAP", "WRITEWRAP", "SHUTDOWNWRAP",
      "UDPSENDWRAP",    "QUERYWRAP",       NULL};
  bool is_crypto = g_str_has_suffix(type, "REQUEST") && !g_str_has_prefix(type, "HTTP");
  if (is_crypto || g_strv_contains(pool, type))
    return KIND_POOL;
  return g_strv_contains(requests, type) ? KIND_REQUEST : KIND_HANDLE;
}

void io_start(void) {
  wraps_start();
  names_start();
  signals_start();
  closings_start();
  work_start();
  handles_start();
  struct io *io = isolate->io = g_new(struct io, 1);
  *io = (struct io){.kinds = g_hash_table_new(g_str_hash, g_str_equal),
                    .expected = g_array_new(false, false, sizeof(uint64_t))};
  napi_value types = js_call_preload("nativeTypes", 0, NULL);
  for (uint32_t i = 0; i < js_length(types); i++) {
    char *type = js_string(js_get(types, js_integer(i)));
    g_hash_table_insert(io->kinds, type, GUINT_TO_POINTER(kind_of_native(type)));
  }
  g_hash_table_remove(io->kinds, "PROMISE");
}

static bool is_connect(const struct resource *resource) {
  return resource->step.kind == KIND_REQUEST && g_str_has_suffix(resource->type, "CONNECTWRAP");
}

bool io_add(uint64_t async_id, const char *type, napi_value object) {
  struct io *io = isolate->io;
  gpointer kept_type;
  gpointer kind;
  if (!g_hash_table_lookup_extended(io->kinds, type, &kept_type, &kind))
    return false;
  struct resource *resource = resources_add_mortal(async_id, GPOINTER_TO_UINT(kind), object);
  if (!g_str_has_prefix(type, "HTTP")) /* any object may stand for a parser */
    wraps_check(object, async_id);
  struct sample sample = steps_sample();
  resource->type = kept_type;
  resource->step.site = steps_responsible_site(&sample);
  resource->schedule.frame = stack_calling_frame(&sample);
  resource->schedule.maker = recorder_running();

  if (resource->step.kind != KIND_HANDLE) {
    const struct step *running = steps_running();
    const struct resource *earlier = resources_find(running->async_id);
    if (!recorder_running_is_users() && earlier && earlier->step.kind == KIND_POOL) {
      resource->schedule.previous = running->id;
      resource->calls_user_at_end = earlier->calls_user_at_end;
    } else {
      resource->calls_user_at_end = sample.frame && sample.callee == OWNER_CALLBACK_API;
    }
    io->unsubmitted = resource;
    io->requests_before = watch->uv->active_reqs.count;
    io->made_at = clock_now();
    if (is_connect(resource))
      names_name_connect(resource, object);
  } else if (strcmp(type, "WORKER") == 0) {
    handles_add_worker(resource, object);
  } else if (g_str_has_suffix(type, "SERVERWRAP")) {
    closings_add_server(resource, object);
  }
  return true;
}

void io_add_way_to_parent(napi_value object, bool is_port) {
  uint64_t async_id = wraps_async_id_of(object);
  if (!async_id)
    return;
  struct resource *resource = resources_add(async_id, KIND_HANDLE);
  resource->type = is_port ? "MESSAGEPORT" : "PIPEWRAP";
  resource->is_way_to_parent = true;
  resources_name(resource, names_compose(is_port ? "parentPort" : "parent's channel", ""), 0);
}

static void confirm_submission(void) {
  struct io *io = isolate->io;
  struct resource *resource = g_steal_pointer(&io->unsubmitted);
  /* c-ares has sockets of its own, and makes no request of libuv. */
  if (watch->uv->active_reqs.count > io->requests_before ||
      strcmp(resource->type, "QUERYWRAP") == 0) {
    if (resource->schedule.previous)
      io->continued_step = resource->schedule.previous;
    if (resource->step.kind == KIND_POOL)
      pool_note_use();
    resource->schedule.age_us = (uint32_t)MIN((clock_now() - io->made_at) / NS_PER_US, UINT32_MAX);
    resources_let_wait(resource, 0);
  } else if (resource->step.kind == KIND_POOL) {
    resources_forget(resource);
  }
}

void io_catch_up(void) {
  if (isolate->io->unsubmitted)
    confirm_submission();
  handles_catch_up();
  signals_report_arrivals();
  work_catch_up();
}

void io_request_ready(uv_req_t *request, enum queue queue) {
  struct resource *resource = wraps_of_request(request);
  if (work_finish_anonymous(request) || !resource || resource->step.id == 0 || resource->is_ready)
    return;
  libuv_queues_record_result(resource->step.id, request);
  resources_make_ready(resource, queue);
}

static void queue_close(uv_handle_t *handle) {
  struct io *io = isolate->io;
  handles_remove(handle);
  struct resource *resource = wraps_of_handle(handle);
  if (!resource)
    return;
  resource->schedule.previous = resource->schedule.frame = 0;
  resource->step.kind = KIND_CLOSE;
  resources_schedule(resource, SCHEDULE_READY, 0);
  resource->is_ready = true;
  /* Closed during the close phase, it has missed that phase's list. */
  resource->ready_queue = phases_current() == PHASE_CLOSE ? QUEUE_TIMERS : QUEUE_CLOSE;
  g_array_append_val(io->expected, resource->step.async_id);
}

void io_handle_ready(uv_handle_t *handle, enum queue queue) {
  struct resource *resource = wraps_find_open(handle->data);
  if (queue == QUEUE_CLOSE) {
    queue_close(handle);
  } else if (resource && resource->step.id != 0 && !resource->is_ready) {
    resources_make_ready(resource, queue);
    g_array_append_val(isolate->io->expected, resource->step.async_id);
  }
}

/* Returns true if the handle is still to be called back in a later phase. */
static bool outlasts(struct resource *resource, enum phase phase) {
  if (!resource || !resource->is_ready)
    return false;
  if (resource->ready_queue != (enum queue)phase) {
    if (phase == PHASE_CLOSE)
      resource->ready_queue = QUEUE_CLOSE;
    return true;
  }
  /* Node dealt with the event in C++, or under another resource's name, as its HTTP parser does. */
  resources_drop(resource, DROP_SILENT);
  if (phase == PHASE_CLOSE)
    resources_forget(resource);
  else
    handles_update(resource);
  return false;
}

void io_leave_phase(enum phase phase) {
  struct io *io = isolate->io;
  if (phase != PHASE_POLL && phase != PHASE_CLOSE)
    return;
  guint kept = 0;
  for (guint i = 0; i < io->expected->len; i++) {
    uint64_t async_id = g_array_index(io->expected, uint64_t, i);
    if (outlasts(resources_find(async_id), phase))
      g_array_index(io->expected, uint64_t, kept++) = async_id;
  }
  g_array_set_size(io->expected, kept);
}

void io_begin(struct resource *resource) {
  if (resource->handle && resource->handle->type == UV_SIGNAL)
    signals_take(resource);
  if (resource->step.id == 0) {
    resource->schedule.frame = 0;
    resources_schedule(resource, SCHEDULE_INFERRED, 0);
  }
  resources_begin(resource);
  if (resource->handle)
    handles_update(resource);
  else if (resource->object) /* a worker calls back only when it ends */
    handles_remove_worker(resource);
}

void io_end(struct resource *resource) {
  if (resource->calls_user_at_end && isolate->io->continued_step != steps_running()->id)
    running_claim(0, ENTRY_FUNCTION);
  if (is_connect(resource))
    http_catch_up();
  if (steps_running()->kind != KIND_HANDLE && !resource->is_reused)
    resources_forget(resource);
}
