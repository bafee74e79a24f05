/* The functions that the preload calls, and the table through which the probe calls Node's side. */
#include "probe/follow/environment.h"
#include "probe/follow/exec.h"
#include "probe/loop/gate.h"
#include "probe/loop/markers.h"
#include "probe/loop/phases.h"
#include "probe/loop/sampler.h"
#include "probe/node/activations.h"
#include "probe/node/async_hooks.h"
#include "probe/node/breakpoints.h"
#include "probe/node/errors.h"
#include "probe/node/http.h"
#include "probe/node/io.h"
#include "probe/node/job_queue.h"
#include "probe/node/line_steps.h"
#include "probe/node/messages.h"
#include "probe/node/process_events.h"
#include "probe/node/promise_table.h"
#include "probe/node/promises.h"
#include "probe/node/samples.h"
#include "probe/node/secrets.h"
#include "probe/node/stack_cache.h"
#include "probe/node/timer_objects.h"
#include "probe/node/values.h"
#include "probe/node/work.h"
#include "probe/probe.h"
#include "probe/process/interpose.h"
#include "probe/v8/chain.h"
#include "probe/v8/identities.h"

enum { MOST_ARGUMENTS = 7, OLDEST_NODE = 18 };

static void catch_up(void) {
  HANDLE_SCOPE_IF(!isolate->is_in_hook);
  timer_objects_catch_up();
  io_catch_up();
  promises_catch_up();
  activations_prune(0);
}

static void follow_steps(void) {
  HANDLE_SCOPE_IF(!isolate->is_in_hook);
  promises_follow_steps();
}

static void leave_phase(enum phase phase) {
  HANDLE_SCOPE;
  steps_end(END_RETURNED);
  io_leave_phase(phase);
}

static uint32_t sample_stack(void) {
  HANDLE_SCOPE;
  return steps_calling_frame();
}

static napi_value to_boolean(bool truth) {
  napi_value value;
  napi_get_boolean(isolate->env, truth, &value);
  return value;
}

static napi_value on_init(const napi_value *arguments) {
  char type[32];
  js_short_string(arguments[1], type, sizeof type);
  steps_catch_up_in_hook();
  async_hooks_on_init(js_id(arguments[0]), type, js_id(arguments[2]), arguments[3]);
  return NULL;
}

static napi_value on_before(const napi_value *arguments) {
  steps_catch_up_in_hook();
  async_hooks_on_before(js_id(arguments[0]));
  return NULL;
}

static napi_value on_after(const napi_value *arguments) {
  steps_catch_up_in_hook();
  async_hooks_on_after(js_id(arguments[0]));
  return NULL;
}

static napi_value on_timer_changed(const napi_value *arguments) {
  steps_catch_up_in_hook();
  timer_objects_on_change(js_id(arguments[0]), arguments[1]);
  return NULL;
}

static napi_value on_process_event(const napi_value *arguments) {
  char name[32];
  js_short_string(arguments[0], name, sizeof name);
  steps_catch_up_in_hook();
  return to_boolean(process_events_before(name, arguments[1], arguments[2]));
}

static napi_value on_process_event_end(const napi_value *arguments) {
  char name[32];
  js_short_string(arguments[0], name, sizeof name);
  steps_catch_up_in_hook();
  process_events_after(name, js_is_true(arguments[1]));
  return NULL;
}

static napi_value on_request(const napi_value *arguments) {
  steps_catch_up_in_hook();
  http_begin(arguments[0], arguments[1], arguments[2], js_is_true(arguments[3]));
  return NULL;
}

static napi_value on_request_end(const napi_value *arguments) {
  http_end(arguments[0]);
  return NULL;
}

static napi_value on_message(const napi_value *arguments) {
  steps_catch_up_in_hook();
  messages_record((uint32_t)js_id(arguments[0]), (uint32_t)js_id(arguments[1]),
                  (uint32_t)js_id(arguments[2]));
  return NULL;
}

static napi_value on_script_parsed(const napi_value *arguments) {
  breakpoints_note_script(arguments[0]);
  return NULL;
}

/* The program may have kept the `exit` event from the probe, and Node-API is about to be gone. */
static void on_cleanup(void *unused) {
  (void)unused;
  sampler_stop();
  if (gate_enter()) {
    bool was_terminated = !phases_have_ended() && watch != process.first_watch;
    if (!was_terminated)
      leave_phase(PHASE_EXIT);
    if (watch != process.first_watch)
      record(&(struct event){
          .type = EVENT_EXIT,
          .exit = {isolate->exit_status, 0, was_terminated ? CUT_STOPPED : CUT_NONE}});
    markers_withdraw();
    gate_leave();
  }
  gate_close();
  breakpoints_finish();
  if (watch != process.first_watch)
    watch_withdraw();
}

/* Why this Node cannot be watched, or NULL. */
static const char *start_reading_v8(const napi_node_version *version, int jobs_queued) {
  if (version->major < OLDEST_NODE)
    return "it is older than Node 18";
  if (!job_queue_start(jobs_queued))
    return "its V8 keeps the microtask queue in a way that loopscope does not know";
  chain_start();
  if (!heap_start())
    return "its V8 compresses pointers";
  return promise_table_start() ? NULL : "its V8 leaves no room in a promise";
}

static void start_parts(uv_loop_t *uv) {
  identities_start();
  scripts_start();
  if (process.settings->line_allowance > 0)
    line_steps_start(uv);
  stack_cache_start();
  secrets_start();
  values_start();
  activations_start();
  resources_start();
  timer_objects_start();
  io_start();
}

static napi_value start(const napi_value *arguments) {
  static const struct adapter adapter = {.runtime = RUNTIME_NODE,
                                         .catch_up = catch_up,
                                         .follow_steps = follow_steps,
                                         .leave_phase = leave_phase,
                                         .sample_stack = sample_stack,
                                         .request_ready = io_request_ready,
                                         .handle_ready = io_handle_ready,
                                         .work_submitted = work_submitted};
  const napi_node_version *version;
  napi_get_node_version(isolate->env, &version);
  g_autofree char *name =
      g_strdup_printf("node %u.%u.%u", version->major, version->minor, version->patch);
  g_autofree char *preload_path = js_string(arguments[1]);
  g_autofree char *main_path = js_string(arguments[2]);
  uint32_t thread = (uint32_t)js_id(arguments[4]);
  uint64_t scope = js_id(arguments[5]); /* of the message that has brought a worker its script */
  js_start(arguments[0]);
  const char *obstacle = start_reading_v8(version, (int)js_number(arguments[3]));
  if (obstacle && process.is_target && thread == 0)
    process_refuse(obstacle);
  if (obstacle) {
    recorder_tell_of_unwatched(obstacle, main_path);
    return NULL;
  }
  uv_loop_t *uv;
  napi_get_uv_event_loop(isolate->env, &uv);
  owners_start(preload_path, process.is_target && thread == 0 ? main_path : "");
  start_parts(uv);
  io_add_way_to_parent(arguments[6], thread != 0);
  probe_watch(&(struct watched_loop){&adapter, isolate, uv, name, main_path, thread, scope != 0});
  gate_enter();
  napi_add_env_cleanup_hook(isolate->env, on_cleanup, NULL);
  errors_start();
  promises_start();
  samples_start();
  steps_start(scope);
  gate_leave();
  return NULL;
}

static const struct export {
  const char *name;
  napi_value (*run)(const napi_value *arguments);
  bool only_from_program; /* what the probe's own work sets off is not the program's doing */
}
exports[] = {
    {"init", on_init, true},
    {"before", on_before, true},
    {"after", on_after, true},
    {"timerChanged", on_timer_changed, true},
    {"processEvent", on_process_event, true},
    {"processEventEnd", on_process_event_end, true},
    {"request", on_request, true},
    {"requestEnd", on_request_end, true},
    {"message", on_message, true},
    {"scriptParsed", on_script_parsed, false},
    {"start", start, false},
};

static napi_value dispatch(napi_env env, napi_callback_info info) {
  bool entered = gate_enter();
  napi_value arguments[MOST_ARGUMENTS];
  size_t count = MOST_ARGUMENTS;
  void *data;
  napi_get_cb_info(env, info, &count, arguments, NULL, &data);
  const struct export *export = data;
  napi_value result = entered || !export->only_from_program ? export->run(arguments) : NULL;
  if (entered)
    gate_leave();
  return result;
}

static bool connect_as_target(void) {
  if (!process_connect())
    return false;
  if (!process_has_probe_preloaded())
    process_refuse(
        "it ignores or removes LD_PRELOAD, as a program with setuid or file capabilities "
        "does; name another Node with --node");
  const char *missing = v8_bind();
  if (missing)
    process_refuse(g_strconcat("it does not export ", missing, NULL));
  exec_follow(process.settings->channel_path);
  return true;
}

EXPORTED napi_value napi_register_module_v1(napi_env env, napi_value module);

napi_value napi_register_module_v1(napi_env env, napi_value module) {
  if (isolate || (!process.channel && !connect_as_target()))
    return module;
  if (!process.first_watch)
    environment_restore();
  isolate_start(env);
  for (size_t i = 0; i < G_N_ELEMENTS(exports); i++) {
    napi_value function;
    napi_create_function(env, NULL, 0, dispatch, (void *)&exports[i], &function);
    napi_set_named_property(env, module, exports[i].name, function);
  }
  return module;
}
