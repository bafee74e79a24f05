#include "probe/node/resources.h"

#include "probe/node/io.h"
#include "probe/node/promises.h"
#include "probe/node/timeouts.h"

#include <string.h>

static GHashTable *resources;
static unsigned reentries; /* of the running step's own scope */

void resources_start(void) {
  resources = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

struct resource *resources_find(uint64_t async_id) {
  return g_hash_table_lookup(resources, GSIZE_TO_POINTER(async_id));
}

void resources_forget(struct resource *resource) {
  js_release(&resource->object);
  g_hash_table_remove(resources, GSIZE_TO_POINTER(resource->step.async_id));
}

static struct resource *add_resource(uint64_t async_id, enum kind kind) {
  struct resource *resource = g_new0(struct resource, 1);
  resource->step = (struct step){.kind = kind, .async_id = async_id};
  g_hash_table_insert(resources, GSIZE_TO_POINTER(async_id), resource);
  return resource;
}

/* Fills in whose callback this is and where it comes from. `callback` may be NULL. */
static void describe(struct step *step, struct schedule *schedule, napi_value callback) {
  struct sample sample = steps_sample();
  bool is_function = js_is(callback, napi_function);
  uint32_t body = is_function ? scripts_function_site(callback) : 0;
  char name[64] = "";
  if (is_function && body == 0)
    js_short_string(v8.function_name(callback), name, sizeof name);
  step->is_users = body != 0 || sample.only_schedulers_above;
  step->site = steps_responsible_site(&sample);
  step->is_consoles = sample.frame && sample.callee == OWNER_CONSOLE;
  *schedule = (struct schedule){
      .origin = record_origin(step->kind, step->site, body, name, ""),
      .flags = step->is_users ? SCHEDULE_USER : 0,
      .frame = stack_calling_frame(&sample),
  };
}

static struct resource *add_queued(uint64_t async_id, enum kind kind, napi_value callback) {
  struct resource *resource = add_resource(async_id, kind);
  describe(&resource->step, &resource->schedule, callback);
  resource->schedule.flags |= SCHEDULE_READY;
  resource->step.id = record_schedule(resource->schedule);
  return resource;
}

void resources_on_init(uint64_t async_id, const char *type, napi_value object) {
  enum kind kind;
  if (strcmp(type, "TickObject") == 0) {
    add_queued(async_id, KIND_TICK, JS_GET(object, "callback"));
  } else if (strcmp(type, "Immediate") == 0) {
    add_queued(async_id, KIND_IMMEDIATE, JS_GET(object, "_onImmediate"));
    timeouts_watch_class(KIND_IMMEDIATE, async_id, object);
  } else if (strcmp(type, "Microtask") == 0) {
    struct step step = {.kind = KIND_MICROTASK, .async_id = async_id};
    struct schedule schedule;
    describe(&step, &schedule, NULL); /* Node attaches the callback only afterwards */
    schedule.flags |= SCHEDULE_READY;
    promises_expect_microtask(step, schedule);
  } else if (strcmp(type, "Timeout") == 0) {
    kind = js_is(JS_GET(object, "_repeat"), napi_number) ? KIND_INTERVAL : KIND_TIMEOUT;
    struct resource *resource = add_resource(async_id, kind);
    describe(&resource->step, &resource->schedule, JS_GET(object, "_onTimeout"));
    timeouts_watch_class(KIND_TIMEOUT, async_id, object);
    timeouts_add(resource, object);
  } else if (io_kind_of(type, &kind)) {
    io_add(add_resource(async_id, kind), type, object);
  }
}

void resources_begin(struct resource *resource) {
  steps_begin(resource->step);
  resource->schedule.previous = resource->step.id;
  resource->step.id = 0;
  resource->is_ready = false;
}

void resources_on_before(uint64_t async_id) {
  const struct step *running = steps_running();
  if (running->id != 0 && running->async_id == async_id) {
    reentries += running->kind != KIND_MICROTASK; /* the job began when V8 took it */
    return;
  }
  struct resource *resource = resources_find(async_id);
  if (!resource)
    return; /* only a scope; if the user's code runs in it between steps, that starts a step */
  enum kind kind = resource->step.kind;
  bool is_io = kind_queue(kind) == QUEUE_POLL || kind == KIND_CLOSE;
  if (is_io && running->id != 0 && !running->is_open_ended)
    return; /* a scope inside the running step */

  reentries = 0;
  if (kind == KIND_TIMEOUT || kind == KIND_INTERVAL) {
    timeouts_begin(resource);
  } else if (kind == KIND_TICK || kind == KIND_IMMEDIATE) {
    resources_begin(resource);
    resources_forget(resource);
  } else {
    io_begin(resource);
  }
}

void resources_on_after(uint64_t async_id) {
  bool ends_step = steps_running()->async_id == async_id;
  if (ends_step && reentries > 0) {
    reentries--;
    return;
  }
  /* A callback that threw has ended already, but an interval still has to be set again. */
  struct resource *resource = resources_find(async_id);
  if (resource && kind_queue(resource->step.kind) == QUEUE_TIMERS)
    timeouts_end(resource);
  else if (resource && ends_step)
    io_end(resource);
  if (ends_step) {
    io_update_handles();
    steps_end(END_RETURNED);
  }
}
