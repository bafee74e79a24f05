/* The engine's table of event hooks, implemented with the same probe that serves Node. */
#include "engine/loopscope.h"
#include "probe/calls/pool.h"
#include "probe/calls/standard_io.h"
#include "probe/engine/native_stack.h"
#include "probe/loop/allowance.h"
#include "probe/loop/gate.h"
#include "probe/loop/libuv_queues.h"
#include "probe/loop/markers.h"
#include "probe/loop/phases.h"
#include "probe/loop/running.h"
#include "probe/loop/timers.h"
#include "probe/probe.h"
#include "probe/process/children.h"
#include "probe/process/interpose.h"

#include <stdlib.h>

/* What is known of a task. Its `note` is left to the program's own hooks. */
struct task {
  struct schedule schedule;
  uint32_t id; /* of its next run, or 0 */
  struct timer timer;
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

struct engine {
  struct native_stack *stack;
  GHashTable *functions;
  GHashTable *tasks; /* by event */
  bool has_finished;
};

static struct engine *engine(void) {
  return watch->adapters_state;
}

/* Returns the run that is about to begin or be dropped. */
static uint32_t take_run(struct task *task) {
  uint32_t id = task->id;
  timers_disarm(&task->timer);
  task->id = 0;
  return id;
}

static void begin_unannounced(enum kind kind) {
  struct schedule schedule = {.origin = record_origin(kind, 0, 0, "main", ""),
                              .flags = SCHEDULE_USER | SCHEDULE_INFERRED};
  running_begin(record_schedule(schedule), kind_queue(kind), true);
}

static uint32_t calling_frame(uint32_t *site) {
  uint32_t frame = native_stack_sample(engine()->stack, site);
  return frame ? record_frame(frame, *site, true) : 0;
}

static uint32_t sample_stack(void) {
  if (engine()->has_finished && !recorder_running()) /* the rest of main */
    begin_unannounced(KIND_UNQUEUED);
  return calling_frame(&(uint32_t){0});
}

static void ignore_handle(uv_handle_t *handle) {
  (void)handle;
}

static void catch_up(void) {
  libuv_queues_for_new_handles(ignore_handle);
}

static void leave_phase(enum phase phase) {
  (void)phase;
}

static void handle_ready(uv_handle_t *handle, enum queue queue) {
  (void)handle, (void)queue; /* the engine announces a close itself, and reads no stream */
}

static void request_ready(uv_req_t *request, enum queue queue) {
  /* A program may make requests of its own on the same loop. */
  struct task *task = g_hash_table_lookup(engine()->tasks, request->data);
  if (!task || !task->id || task->is_ready)
    return;
  task->is_ready = true;
  libuv_queues_record_result(task->id, request);
  record_ready(task->id, queue, 0);
}

/* For every way in but a write. */
static bool enter(void) {
  if (!gate_enter())
    return false;
  standard_io_record_buffered();
  return true;
}

static bool enter_and_catch_up(void) {
  if (!enter())
    return false;
  gate_catch_up();
  return true;
}

static void on_process_exit(void) {
  if (!enter())
    return;
  running_end(engine()->has_finished ? END_RETURNED : END_EXITED);
  markers_withdraw();
  gate_leave();
}

static void on_start(uv_loop_t *uv) {
  static const struct adapter adapter = {.runtime = RUNTIME_ENGINE,
                                         .has_signal_handlers = true,
                                         .has_idle_callbacks = true,
                                         .prints_with_stdio = true,
                                         .catch_up = catch_up,
                                         .leave_phase = leave_phase,
                                         .sample_stack = sample_stack,
                                         .request_ready = request_ready,
                                         .handle_ready = handle_ready};
  if (!process_connect())
    return;
  struct engine state = {.stack = native_stack_new(),
                         .functions = g_hash_table_new(NULL, NULL),
                         .tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  probe_watch(&(struct watched_loop){.adapter = &adapter,
                                     .adapters_state = g_memdup2(&state, sizeof state),
                                     .uv = uv,
                                     .version = "C engine"});
  atexit(on_process_exit);
}

static struct task *new_task(const struct ls_event *event) {
  struct task *task = g_new0(struct task, 1);
  enum kind kind = kinds[event->kind].kind;
  uint32_t flags = kinds[event->kind].flags;
  if (!(flags & SCHEDULE_STAND_IN) && !event->is_internal)
    flags |= SCHEDULE_USER;
  uint32_t site;
  uint32_t frame = calling_frame(&site);
  uint32_t body =
      event->callback ? native_stack_site(engine()->stack, (uintptr_t)event->callback) : 0;
  task->schedule = (struct schedule){.origin = record_origin(kind, site, body, "", ""),
                                     .flags = flags,
                                     .frame = frame,
                                     .delay_ms = event->delay_ms};
  return task;
}

static void on_schedule(struct ls_event *event) {
  if (!enter())
    return;
  bool is_timer = event->kind == LS_TIMEOUT || event->kind == LS_INTERVAL;
  struct task *task = g_hash_table_lookup(engine()->tasks, event);
  if (!task) {
    task = new_task(event);
    g_hash_table_insert(engine()->tasks, event, task);
    if (is_timer)
      timers_prepare(true);
  }
  if (event->kind == LS_READ_FILE)
    pool_note_use();
  task->id = is_timer ? timers_arm(&task->timer, task->schedule, uv_now(watch->uv))
                      : record_schedule(task->schedule);
  task->schedule.frame = 0;
  gate_catch_up();
  if (!recorder_running())
    markers_place();
  gate_leave();
}

static void on_begin(struct ls_event *event) {
  if (!enter_and_catch_up())
    return;
  struct task *task = g_hash_table_lookup(engine()->tasks, event);
  if (task) {
    enum queue queue = kind_queue(kinds[event->kind].kind);
    if (queue < QUEUE_PROCESS)
      queue = (enum queue)phases_before_callback();
    task->schedule.previous = take_run(task);
    task->is_ready = false;
    running_begin(task->schedule.previous, queue, task->schedule.flags & SCHEDULE_USER);
    if (!event->is_internal)
      running_claim(0, ENTRY_FUNCTION);
  } else {
    begin_unannounced(KIND_SCRIPT);
  }
  gate_leave();
}

static void on_end(struct ls_event *event) {
  if (!enter_and_catch_up())
    return;
  uint32_t frame = event->kind == LS_SCRIPT && process.settings->line_allowance > 0
                       ? native_stack_sample(engine()->stack, &(uint32_t){0})
                       : 0;
  if (frame && recorder_running()) /* the call of ls_run */
    record_line(frame, 0);
  children_await_output_now_and_then();
  running_end(END_RETURNED);
  if (event->kind == LS_SCRIPT)
    native_stack_set_floor(engine()->stack, true);
  gate_leave();
}

static void on_release(struct ls_event *event) {
  if (!enter_and_catch_up())
    return;
  struct task *task = g_hash_table_lookup(engine()->tasks, event);
  if (task->id)
    record_drop(take_run(task), DROP_CLEARED, sample_stack());
  g_hash_table_remove(engine()->tasks, event);
  gate_leave();
}

static void on_finish(void) {
  if (!enter_and_catch_up())
    return;
  engine()->has_finished = true;
  native_stack_set_floor(engine()->stack, false);
  libuv_queues_stop();
  markers_withdraw();
  gate_leave();
}

EXPORTED const struct ls_hooks ls_preloaded_hooks = {.start = on_start,
                                                     .schedule = on_schedule,
                                                     .begin = on_begin,
                                                     .end = on_end,
                                                     .release = on_release,
                                                     .finish = on_finish};

static void take_line_step(struct function *function, bool returns) {
  gate_catch_up();
  uint32_t site;
  uint32_t frame = native_stack_sample(engine()->stack, &site);
  if (frame == 0)
    return;
  record_line(frame, 0);
  if (returns)
    record(&(struct event){.type = EVENT_LEAVE, .leave = {LEFT_BY_RETURN, frame, 0}});
  function->is_used_up = !allowance_spend(&function->spent, 2);
  if (function->is_used_up)
    record_note(NOTE_LINES_USED_UP, recorder_running(), site, "");
}

/* The table changes only inside the probe, on this thread and with its signals deferred. */
static void report_line(void *address, bool returns) {
  if (!gate_can_enter() || process.settings->line_allowance == 0 || !recorder_running())
    return;
  struct function *function = g_hash_table_lookup(engine()->functions, address);
  if ((function && function->is_used_up) || gate_is_in_signal_handler() || !enter())
    return;
  if (!function) {
    function = g_new0(struct function, 1);
    g_hash_table_insert(engine()->functions, address, function);
  }
  take_line_step(function, returns);
  gate_leave();
}

/* The compiler calls these two in a program that was built with -finstrument-functions. */
// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORTED void __cyg_profile_func_enter(void *function, void *caller);
EXPORTED void __cyg_profile_func_exit(void *function, void *caller);

void __cyg_profile_func_enter(void *function, void *caller) {
  (void)caller;
  report_line(function, false);
}

void __cyg_profile_func_exit(void *function, void *caller) {
  (void)caller;
  report_line(function, true);
}
// NOLINTEND(bugprone-reserved-identifier)
