#include "probe/node/timer_objects.h"

#include "probe/loop/uv_list.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"

#include <math.h>

struct timer_objects {
  GArray *unstarted;    /* Node announces a timer just before it reads the clock for it */
  int64_t announced_at; /* the latest of them */
  int64_t time_base_ms; /* libuv's time at the zero of Node's scale, which Node does not tell */
  napi_value timeout_has_ref,
      immediate_has_ref; /* as they were before the program could replace them */
};

void timer_objects_start(void) {
  isolate->timer_objects = g_new(struct timer_objects, 1);
  *isolate->timer_objects =
      (struct timer_objects){.unstarted = g_array_new(false, false, sizeof(uint64_t))};
}

void timer_objects_watch_class(enum kind kind, uint64_t async_id, napi_value object) {
  napi_value *has_ref = kind == KIND_IMMEDIATE ? &isolate->timer_objects->immediate_has_ref
                                               : &isolate->timer_objects->timeout_has_ref;
  if (!*has_ref)
    *has_ref = js_keep(js_call_preload("watchTimerClass", 2,
                                       (napi_value[]){object, js_integer((uint32_t)async_id)}));
}

static bool is_destroyed(napi_value object) {
  return js_is_true(js_get_named(object, "_destroyed"));
}

static bool has_ref(const struct resource *resource, napi_value object) {
  napi_value method = resource->step.kind == KIND_IMMEDIATE
                          ? isolate->timer_objects->immediate_has_ref
                          : isolate->timer_objects->timeout_has_ref;
  return js_is_true(js_call(object, method, 0, NULL));
}

/* Clearing a timer wipes its delay, perhaps before the probe has seen it start. */
static void read_delay(struct resource *resource, napi_value object) {
  double delay = js_number(js_get_named(object, "_idleTimeout"));
  if (delay >= 0 && delay <= UINT32_MAX)
    resource->schedule.delay_ms = (uint32_t)delay;
}

static bool confirm(struct timer *timer);

/* False if Node has not started it. */
static bool arm(struct resource *resource, uint32_t frame) {
  napi_value object = resource->object;
  resource->started = js_number(js_get_named(object, "_idleStart"));
  if (isnan(resource->started))
    return false;
  read_delay(resource, object);

  struct schedule *schedule = &resource->schedule;
  schedule->frame = frame;
  schedule->flags &= SCHEDULE_USER;
  if (!has_ref(resource, object))
    schedule->flags |= SCHEDULE_UNREF;
  else if (resource->step.site && !resource->step.is_users)
    schedule->flags |= SCHEDULE_STAND_IN;
  resource->timer.confirm = confirm;
  timers_arm(&resource->timer, *schedule,
             (uint64_t)(isolate->timer_objects->time_base_ms + (int64_t)resource->started));
  return true;
}

/* Returns true if the timer is as it was. Otherwise the resource may be gone. */
static bool reconcile(struct resource *resource, uint32_t (*frame)(void)) {
  napi_value object = resource->object;
  if (is_destroyed(object)) {
    record_drop(timers_disarm(&resource->timer), DROP_CLEARED, frame());
    resources_forget(resource);
    return false;
  }
  if (js_number(js_get_named(object, "_idleStart")) == resource->started)
    return true;
  resource->schedule.previous = timers_disarm(&resource->timer);
  record_drop(resource->schedule.previous, DROP_REFRESHED, frame());
  arm(resource, frame());
  return false;
}

static uint32_t no_frame(void) {
  return 0;
}

/* Node's own modules clear timers with functions that the preload cannot reach. */
static bool confirm(struct timer *timer) {
  HANDLE_SCOPE;
  return reconcile(CONTAINER_OF(timer, struct resource, timer), no_frame);
}

void timer_objects_add(struct resource *resource, napi_value object) {
  if (resource->step.is_users || resource->step.site)
    timers_prepare(resource->step.is_users);
  read_delay(resource, object);
  isolate->timer_objects->announced_at = clock_now();
  resource->object = js_keep(object);
  g_array_append_val(isolate->timer_objects->unstarted, resource->step.async_id);
}

/* The reading that started a new timer is the first since it was announced or, if a collection came
 * between, a later one. So no estimate is too high, and nearly all are exact. */
static void refine_time_base(const struct resource *resource) {
  struct timer_objects *known = isolate->timer_objects;
  double started = js_number(js_get_named(resource->object, "_idleStart"));
  int64_t reading = MAX(clock_first_reading(), known->announced_at);
  if (!(started >= 0 && started < 0x1p53))
    return;
  int64_t reading_ms = MIN(reading / NS_PER_MS, (int64_t)uv_now(watch->uv));
  known->time_base_ms = MAX(known->time_base_ms, reading_ms - (int64_t)started);
  known->announced_at = 0;
}

void timer_objects_catch_up(void) {
  struct timer_objects *known = isolate->timer_objects;
  for (guint i = 0; i < known->unstarted->len;) {
    struct resource *resource = resources_find(g_array_index(known->unstarted, uint64_t, i));
    if (resource && i + 1 == known->unstarted->len && known->announced_at != 0)
      refine_time_base(resource);
    if (!resource || resource->timer.id || arm(resource, resource->schedule.frame) ||
        steps_running()->id == 0)
      g_array_remove_index(known->unstarted, i);
    else
      i++;
  }
}

void timer_objects_begin(struct resource *resource) {
  resource->step.id = timers_disarm(&resource->timer);
  if (resource->step.id != 0)
    resources_begin(resource);
  else
    steps_begin_unannounced(resource->step, "Timeout");
}

void timer_objects_end(struct resource *resource) {
  if (resource->timer.id == 0 && (is_destroyed(resource->object) || !arm(resource, 0)))
    resources_forget(resource);
}

static void note_ref(struct resource *resource, uint32_t id, napi_value object) {
  bool was_referenced = !(resource->schedule.flags & SCHEDULE_UNREF);
  if (has_ref(resource, object) == was_referenced)
    return;
  resource->schedule.flags ^= SCHEDULE_UNREF;
  record_note(was_referenced ? NOTE_UNREF : NOTE_REF, id, 0, "");
}

/* Node sets an interval again only when its callback has ended, so there is nothing to drop. */
static void note_clearing_itself(struct resource *resource) {
  if (steps_running()->async_id != resource->step.async_id || resource->is_cleared ||
      !is_destroyed(resource->object))
    return;
  resource->is_cleared = true;
  record_note(NOTE_CLEARED, recorder_running(), steps_sample().site, "");
}

static uint32_t calling_frame(void) {
  struct sample sample = steps_sample();
  return stack_calling_frame(&sample);
}

void timer_objects_on_change(uint64_t async_id, napi_value object) {
  struct resource *resource = resources_find(async_id);
  if (resource && resource->step.kind == KIND_INTERVAL)
    note_clearing_itself(resource);
  if (!resource || (resource->step.kind != KIND_IMMEDIATE &&
                    (kind_queue(resource->step.kind) != QUEUE_TIMERS || !resource->timer.id)))
    return; /* it has run, or is running and will be looked at when it ends */
  if (resource->step.kind != KIND_IMMEDIATE) {
    if (reconcile(resource, calling_frame))
      note_ref(resource, resource->timer.id, resource->object);
  } else if (!js_is(object, napi_object)) {
    return; /* only a timer can be cleared by its number */
  } else if (is_destroyed(object)) {
    record_drop(resource->step.id, DROP_CLEARED, calling_frame());
    resources_forget(resource);
  } else {
    note_ref(resource, resource->step.id, object);
  }
}
