#include "probe/node/async_hooks.h"

#include "probe/node/closings.h"
#include "probe/node/handles.h"
#include "probe/node/io.h"
#include "probe/node/names.h"
#include "probe/node/promises.h"
#include "probe/node/timer_objects.h"
#include "probe/node/work.h"

#include <string.h>

/* Of a callback that is not the user's; otherwise "". */
struct function_name {
  char text[64];
};

/* Fills in whose callback this is and where it comes from. `callback` may be NULL. */
static struct function_name describe(struct step *step, struct schedule *schedule,
                                     napi_value callback) {
  struct sample sample = steps_sample();
  bool is_function = js_is(callback, napi_function);
  uint32_t body = is_function ? scripts_function_site(callback) : 0;
  struct function_name name = {""};
  if (is_function && body == 0)
    js_short_string(v8.function_name(callback), name.text, sizeof name.text);
  step->body = body;
  step->is_users = body != 0 || sample.only_schedulers_above;
  step->site = steps_responsible_site(&sample);
  step->is_consoles = sample.frame && sample.callee == OWNER_CONSOLE;
  *schedule = (struct schedule){
      .origin = record_origin(step->kind, step->site, body, name.text, ""),
      .flags = step->is_users ? SCHEDULE_USER : 0,
      .frame = stack_calling_frame(&sample),
  };
  return name;
}

static void join_queue(struct resource *resource) {
  resource->schedule.flags |= SCHEDULE_READY;
  resource->step.id = record_schedule(resource->schedule);
}

static void add_tick(uint64_t async_id, uint64_t trigger_id, napi_value object) {
  struct resource *resource = resources_add(async_id, KIND_TICK);
  struct function_name name =
      describe(&resource->step, &resource->schedule, js_get_named(object, "callback"));
  if (g_str_equal(name.text, "emitCloseNT"))
    resource->schedule.previous = closings_end(trigger_id);
  join_queue(resource);
  if (g_str_has_prefix(name.text, "emitError"))
    names_note_stream_error(resource->step.id, object);
}

void async_hooks_on_init(uint64_t async_id, const char *type, uint64_t trigger_id,
                         napi_value object) {
  if (strcmp(type, "TickObject") == 0) {
    add_tick(async_id, trigger_id, object);
  } else if (strcmp(type, "Immediate") == 0) {
    struct resource *resource = resources_add(async_id, KIND_IMMEDIATE);
    describe(&resource->step, &resource->schedule, js_get_named(object, "_onImmediate"));
    join_queue(resource);
    timer_objects_watch_class(KIND_IMMEDIATE, async_id, object);
  } else if (strcmp(type, "Microtask") == 0) {
    struct step step = {.kind = KIND_MICROTASK, .async_id = async_id};
    struct schedule schedule;
    describe(&step, &schedule, NULL); /* Node attaches the callback only afterwards */
    schedule.flags |= SCHEDULE_READY;
    promises_expect_microtask(step, schedule);
  } else if (strcmp(type, "Timeout") == 0) {
    enum kind kind =
        js_is(js_get_named(object, "_repeat"), napi_number) ? KIND_INTERVAL : KIND_TIMEOUT;
    struct resource *resource = resources_add(async_id, kind);
    describe(&resource->step, &resource->schedule, js_get_named(object, "_onTimeout"));
    timer_objects_watch_class(KIND_TIMEOUT, async_id, object);
    timer_objects_add(resource, object);
  } else if (io_add(async_id, type, object)) {
    work_note_made(async_id);
  } else if (strcmp(type, "PROMISE") != 0) {
    work_note_scope(async_id);
  }
}

void async_hooks_on_before(uint64_t async_id) {
  const struct step *running = steps_running();
  if (running->id != 0 && running->async_id == async_id) {
    isolate->reentries += running->kind != KIND_MICROTASK; /* the job began when V8 took it */
    return;
  }
  struct resource *resource = resources_find(async_id);
  if (!resource)
    return; /* only a scope; if the user's code runs in it between steps, that starts a step */
  enum kind kind = resource->step.kind;
  bool is_io = kind_queue(kind) == QUEUE_POLL || kind == KIND_CLOSE;
  if (is_io && running->id != 0 && !running->is_open_ended)
    return; /* a scope inside the running step */

  isolate->reentries = 0;
  if (kind == KIND_TIMEOUT || kind == KIND_INTERVAL) {
    timer_objects_begin(resource);
  } else if (kind == KIND_TICK || kind == KIND_IMMEDIATE) {
    resources_begin(resource);
    resources_forget(resource);
  } else {
    io_begin(resource);
  }
}

void async_hooks_on_after(uint64_t async_id) {
  bool ends_step = steps_running()->async_id == async_id;
  if (ends_step && isolate->reentries > 0) {
    isolate->reentries--;
    return;
  }
  /* A callback that threw has ended already, but an interval still has to be set again. */
  struct resource *resource = resources_find(async_id);
  if (resource && kind_queue(resource->step.kind) == QUEUE_TIMERS)
    timer_objects_end(resource);
  else if (resource && ends_step)
    io_end(resource);
  if (ends_step) {
    handles_review();
    steps_end(END_RETURNED);
  }
}
