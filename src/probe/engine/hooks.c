/* The engine's table of event hooks, implemented with the same probe that serves Node. */
#include "engine/loopscope.h"
#include "probe/allowance.h"
#include "probe/children.h"
#include "probe/engine/native_stack.h"
#include "probe/interpose.h"
#include "probe/loop_queues.h"
#include "probe/phases.h"
#include "probe/pool.h"
#include "probe/probe.h"
#include "probe/standard_io.h"
#include "probe/timers.h"

#include <stdlib.h>

/* What is known of a task. Its `note` is left to the program's own hooks. */
struct watch {
  struct schedule schedule;
  struct timer timer; /* its id is that of the next run, whatever the kind of task */
  bool is_ready;
};

struct function {
  uint32_t spent;
  bool is_used_up;
};

static const struct {
  enum kind kind;
  uint32_t flags;
} kinds[] = {
    [LS_SCRIPT] = {KIND_SCRIPT, 0},
    [LS_TICK] = {KIND_TICK, SCHEDULE_READY},
    [LS_JOB] = {KIND_MICROTASK, SCHEDULE_READY},
    [LS_TIMEOUT] = {KIND_TIMEOUT, 0},
    [LS_INTERVAL] = {KIND_INTERVAL, 0},
    [LS_IMMEDIATE] = {KIND_IMMEDIATE, SCHEDULE_READY},
    [LS_IDLE] = {KIND_IDLE, SCHEDULE_READY},
    [LS_PREPARE] = {KIND_PREPARE, SCHEDULE_READY},
    [LS_READ_FILE] = {KIND_POOL, SCHEDULE_STAND_IN},
    [LS_WRITE] = {KIND_REQUEST, 0},
    [LS_CLOSE] = {KIND_CLOSE, SCHEDULE_READY},
};

static GHashTable *functions;
static GHashTable *watches; /* by event */
static bool has_finished;

static void begin_unannounced(enum kind kind) {
  struct schedule schedule = {.origin = record_origin(kind, 0, 0, "main", ""),
                              .flags = SCHEDULE_USER | SCHEDULE_INFERRED};
  record_begin(record_schedule(schedule), kind_queue(kind), true);
}

static uint32_t calling_frame(uint32_t *site) {
  uint32_t frame = native_stack_sample(site);
  return frame ? record_frame(frame, *site, true) : 0;
}

static uint32_t sample_stack(void) {
  if (has_finished && !recorder_running()) /* the rest of main */
    begin_unannounced(KIND_UNQUEUED);
  return calling_frame(&(uint32_t){0});
}

static void ignore_handle(uv_handle_t *handle) {
  (void)handle;
}

static void catch_up(void) {
  loop_queues_for_new_handles(ignore_handle);
}

static void leave_phase(enum phase phase) {
  (void)phase;
}

static void handle_ready(uv_handle_t *handle, enum queue queue) {
  (void)handle, (void)queue; /* the engine announces a close itself, and reads no stream */
}

static void request_ready(uv_req_t *request, enum queue queue) {
  /* A program may make requests of its own on the same loop. */
  struct watch *watch = g_hash_table_lookup(watches, request->data);
  if (!watch || !watch->timer.id || watch->is_ready)
    return;
  watch->is_ready = true;
  loop_queues_record_result(watch->timer.id, request);
  record_ready(watch->timer.id, queue, 0);
}

/* For every way in but a write. */
static bool enter(void) {
  if (!probe_enter())
    return false;
  standard_io_record_buffered();
  return true;
}

static bool enter_and_catch_up(void) {
  if (!enter())
    return false;
  probe_catch_up();
  return true;
}

static void on_process_exit(void) {
  if (!enter())
    return;
  record_end(has_finished ? END_RETURNED : END_EXITED);
  phases_enter_exit(true);
  probe_leave();
}

static void on_start(uv_loop_t *loop) {
  static const struct runtime engine = {.name = "C engine",
                                        .id = RUNTIME_ENGINE,
                                        .has_signal_handlers = true,
                                        .catch_up = catch_up,
                                        .leave_phase = leave_phase,
                                        .sample_stack = sample_stack,
                                        .request_ready = request_ready,
                                        .handle_ready = handle_ready};
  if (!probe_connect())
    return;
  functions = g_hash_table_new(NULL, NULL);
  watches = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  native_stack_start();
  probe_start(&engine, loop);
  atexit(on_process_exit);
}

static struct watch *new_watch(const struct ls_event *event) {
  struct watch *watch = g_new0(struct watch, 1);
  enum kind kind = kinds[event->kind].kind;
  uint32_t flags = kinds[event->kind].flags;
  if (!(flags & SCHEDULE_STAND_IN) && !event->is_internal)
    flags |= SCHEDULE_USER;
  uint32_t site;
  uint32_t frame = calling_frame(&site);
  uint32_t body = event->callback ? native_stack_site((uintptr_t)event->callback) : 0;
  watch->schedule = (struct schedule){.origin = record_origin(kind, site, body, "", ""),
                                      .flags = flags,
                                      .frame = frame,
                                      .delay_ms = event->delay_ms};
  return watch;
}

static void on_schedule(struct ls_event *event) {
  if (!enter())
    return;
  bool is_timer = event->kind == LS_TIMEOUT || event->kind == LS_INTERVAL;
  struct watch *watch = g_hash_table_lookup(watches, event);
  if (!watch) {
    watch = new_watch(event);
    g_hash_table_insert(watches, event, watch);
    if (is_timer)
      timers_prepare(true);
  }
  if (event->kind == LS_READ_FILE)
    pool_note_use();
  if (is_timer)
    timers_arm(&watch->timer, watch->schedule, uv_now(loop_queues_loop()));
  else
    watch->timer.id = record_schedule(watch->schedule);
  watch->schedule.frame = 0;
  probe_catch_up();
  if (!recorder_running())
    phases_place_markers();
  probe_leave();
}

static void on_begin(struct ls_event *event) {
  if (!enter_and_catch_up())
    return;
  struct watch *watch = g_hash_table_lookup(watches, event);
  if (watch) {
    enum queue queue = kind_queue(kinds[event->kind].kind);
    if (queue < QUEUE_PROCESS)
      queue = (enum queue)phases_before_callback();
    watch->schedule.previous = timers_disarm(&watch->timer);
    watch->is_ready = false;
    record_begin(watch->schedule.previous, queue, watch->schedule.flags & SCHEDULE_USER);
    if (!event->is_internal)
      record_claim(0, ENTRY_FUNCTION);
  } else {
    begin_unannounced(KIND_SCRIPT);
  }
  probe_leave();
}

static void on_end(struct ls_event *event) {
  if (!enter_and_catch_up())
    return;
  uint32_t frame = event->kind == LS_SCRIPT && probe_settings()->line_allowance > 0
                       ? native_stack_sample(&(uint32_t){0})
                       : 0;
  if (frame && recorder_running()) /* the call of ls_run */
    record_line(frame);
  children_await_output_now_and_then();
  record_end(END_RETURNED);
  if (event->kind == LS_SCRIPT)
    native_stack_set_floor(true);
  probe_leave();
}

static void on_release(struct ls_event *event) {
  if (!enter_and_catch_up())
    return;
  struct watch *watch = g_hash_table_lookup(watches, event);
  if (watch->timer.id)
    record_drop(timers_disarm(&watch->timer), DROP_CLEARED, sample_stack());
  g_hash_table_remove(watches, event);
  probe_leave();
}

static void on_finish(void) {
  if (!enter_and_catch_up())
    return;
  has_finished = true;
  native_stack_set_floor(false);
  loop_queues_stop();
  phases_enter_exit(true);
  probe_leave();
}

EXPORTED const struct ls_hooks ls_preloaded_hooks = {.start = on_start,
                                                     .schedule = on_schedule,
                                                     .begin = on_begin,
                                                     .end = on_end,
                                                     .release = on_release,
                                                     .finish = on_finish};

static void take_line_step(struct function *function) {
  probe_catch_up();
  uint32_t site;
  uint32_t frame = native_stack_sample(&site);
  if (frame == 0)
    return;
  record_line(frame);
  function->is_used_up = !allowance_spend(&function->spent, 2);
  if (function->is_used_up)
    record_note(NOTE_LINES_USED_UP, recorder_running(), site, "");
}

/* The table changes only inside the probe, on this thread and with its signals deferred. */
static void report_line(void *address) {
  if (!probe_can_enter() || probe_settings()->line_allowance == 0 || !recorder_running())
    return;
  struct function *function = g_hash_table_lookup(functions, address);
  if ((function && function->is_used_up) || probe_is_in_signal_handler() || !enter())
    return;
  if (!function) {
    function = g_new0(struct function, 1);
    g_hash_table_insert(functions, address, function);
  }
  take_line_step(function);
  probe_leave();
}

/* The compiler calls these two in a program that was built with -finstrument-functions. */
// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORTED void __cyg_profile_func_enter(void *function, void *caller);
EXPORTED void __cyg_profile_func_exit(void *function, void *caller);

void __cyg_profile_func_enter(void *function, void *caller) {
  (void)caller;
  report_line(function);
}

void __cyg_profile_func_exit(void *function, void *caller) {
  (void)caller;
  report_line(function);
}
// NOLINTEND(bugprone-reserved-identifier)
