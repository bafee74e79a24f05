#include "probe/node/v8.h"

#include <dlfcn.h>
#include <glib.h>
#include <math.h>

struct v8 v8;
static napi_ref preload;

/* These names are the same from Node 18 to Node 26. */
static const struct {
  void *slot;
  const char *symbol;
} bindings[] = {
    {&v8.current_isolate, "_ZN2v87Isolate10GetCurrentEv"},
    {&v8.current_context, "_ZN2v87Isolate17GetCurrentContextEv"},
    {&v8.set_promise_hook, "_ZN2v87Isolate14SetPromiseHookEPFvNS_15PromiseHookTypeENS_5LocalINS_"
                           "7PromiseEEENS2_INS_5ValueEEEE"},
    {&v8.add_collection_callback,
     "_ZN2v87Isolate21AddGCEpilogueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEES2_"},

    {&v8.promise_state, "_ZN2v87Promise5StateEv"},
    {&v8.promise_has_handler, "_ZNK2v87Promise10HasHandlerEv"},
    {&v8.new_private, "_ZN2v87Private3NewEPNS_7IsolateENS_5LocalINS_6StringEEE"},
    {&v8.get_private, "_ZN2v86Object10GetPrivateENS_5LocalINS_7ContextEEENS1_INS_7PrivateEEE"},
    {&v8.set_private,
     "_ZN2v86Object10SetPrivateENS_5LocalINS_7ContextEEENS1_INS_7PrivateEEENS1_INS_5ValueEEE"},
    {&v8.microtask_queue, "_ZN2v87Context17GetMicrotaskQueueEv"},
    {&v8.enqueue_microtask, "_ZN2v87Isolate16EnqueueMicrotaskEPFvPvES1_"},
    {&v8.run_microtasks, "_ZN2v815MicrotasksScope17PerformCheckpointEPNS_7IsolateE"},
    {&v8.is_running_microtasks, "_ZN2v815MicrotasksScope19IsRunningMicrotasksEPNS_7IsolateE"},
    {&v8.current_stack,
     "_ZN2v810StackTrace17CurrentStackTraceEPNS_7IsolateEiNS0_17StackTraceOptionsE"},
    {&v8.frame_count, "_ZNK2v810StackTrace13GetFrameCountEv"},
    {&v8.frame_at, "_ZNK2v810StackTrace8GetFrameEPNS_7IsolateEj"},
    {&v8.frame_location, "_ZNK2v810StackFrame11GetLocationEv"},
    {&v8.frame_script_id, "_ZNK2v810StackFrame11GetScriptIdEv"},
    {&v8.frame_script_name, "_ZNK2v810StackFrame13GetScriptNameEv"},
    {&v8.frame_script_source, "_ZNK2v810StackFrame15GetScriptSourceEv"},
    {&v8.frame_function_name, "_ZNK2v810StackFrame15GetFunctionNameEv"},
    {&v8.name_hash, "_ZN2v84Name15GetIdentityHashEv"},
    {&v8.function_script_id, "_ZNK2v88Function8ScriptIdEv"},
    {&v8.function_line, "_ZNK2v88Function19GetScriptLineNumberEv"},
    {&v8.function_column, "_ZNK2v88Function21GetScriptColumnNumberEv"},
    {&v8.function_name, "_ZNK2v88Function7GetNameEv"},
    {&v8.function_bound_target, "_ZNK2v88Function16GetBoundFunctionEv"},
    {&v8.set_stack_formatter, "_ZN2v87Isolate28SetPrepareStackTraceCallbackEPFNS_10MaybeLocalINS_"
                              "5ValueEEENS_5LocalINS_7ContextEEENS4_IS2_EENS4_INS_5ArrayEEEE"},
    {&v8.node_stack_formatter, "_ZN4node25PrepareStackTraceCallbackEN2v85LocalINS0_7ContextEEENS1_"
                               "INS0_5ValueEEENS1_INS0_5ArrayEEE"},
    {&v8.create_message, "_ZN2v89Exception13CreateMessageEPNS_7IsolateENS_5LocalINS_5ValueEEE"},
    {&v8.throw_exception, "_ZN2v87Isolate14ThrowExceptionENS_5LocalINS_5ValueEEE"},
    {&v8.message_text, "_ZNK2v87Message3GetEv"},
    {&v8.message_script_name, "_ZNK2v87Message21GetScriptResourceNameEv"},
    {&v8.message_line, "_ZNK2v87Message13GetLineNumberENS_5LocalINS_7ContextEEE"},
    {&v8.message_column, "_ZNK2v87Message14GetStartColumnEv"},
};

const char *v8_bind(napi_env env) {
  for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++) {
    void *address = dlsym(RTLD_DEFAULT, bindings[i].symbol);
    if (!address)
      return bindings[i].symbol;
    memcpy(bindings[i].slot, &address, sizeof address);
  }
  v8.env = env;
  v8.isolate = v8.current_isolate();
  return NULL;
}

GString *js_text(napi_value value) {
  size_t length = 0;
  napi_get_value_string_utf8(v8.env, value, NULL, 0, &length);
  GString *text = g_string_set_size(g_string_new(NULL), length);
  js_short_string(value, text->str, length + 1);
  return text;
}

char *js_string(napi_value value) {
  return g_string_free(js_text(value), false);
}

void js_short_string(napi_value value, char *buffer, size_t size) {
  buffer[0] = '\0';
  napi_get_value_string_utf8(v8.env, value, buffer, size, NULL);
}

double js_number(napi_value value) {
  double number = NAN;
  napi_get_value_double(v8.env, value, &number);
  return number;
}

uint64_t js_id(napi_value value) {
  double number = js_number(value);
  return number >= 1 && number < 0x1p53 ? (uint64_t)number : 0;
}

bool js_is_true(napi_value value) {
  bool truth = false;
  napi_get_value_bool(v8.env, value, &truth);
  return truth;
}

bool js_is(napi_value value, napi_valuetype type) {
  napi_valuetype found = napi_undefined;
  napi_typeof(v8.env, value, &found);
  return found == type;
}

uint32_t js_length(napi_value array) {
  uint32_t length = 0;
  napi_get_array_length(v8.env, array, &length);
  return length;
}

napi_value js_new_string(const char *text) {
  napi_value value = NULL;
  napi_create_string_utf8(v8.env, text, NAPI_AUTO_LENGTH, &value);
  return value;
}

napi_value js_integer(uint32_t number) {
  napi_value value = NULL;
  napi_create_uint32(v8.env, number, &value);
  return value;
}

/* References to primitives came with a later Node-API, so the value is kept in an array. It is
 * defined there, as an assignment would call a setter on Array.prototype. */
napi_ref js_keep_primitive(napi_value value) {
  napi_value box = NULL;
  napi_create_array(v8.env, &box);
  napi_property_descriptor element = {
      .utf8name = "0", .value = value, .attributes = napi_default_jsproperty};
  napi_define_properties(v8.env, box, 1, &element);
  return js_keep(box);
}

napi_value js_kept_primitive(napi_ref reference) {
  napi_value value = NULL;
  napi_get_element(v8.env, js_kept(reference), 0, &value);
  return value;
}

napi_value js_key(const char *name, napi_ref *cache) {
  if (!*cache)
    *cache = js_keep_primitive(js_new_string(name));
  return js_kept_primitive(*cache);
}

static napi_value unless_thrown(napi_status status, napi_value result) {
  if (status == napi_ok)
    return result;
  napi_get_and_clear_last_exception(v8.env, &result);
  return NULL;
}

napi_value js_get(napi_value object, napi_value key) {
  napi_value value = NULL;
  napi_status status = napi_get_property(v8.env, object, key, &value);
  return unless_thrown(status, value);
}

napi_value js_call(napi_value receiver, napi_value function, size_t count,
                   const napi_value *values) {
  napi_value result = NULL;
  napi_status status = napi_call_function(v8.env, receiver, function, count, values, &result);
  return unless_thrown(status, result);
}

void js_set_preload(napi_value functions) {
  preload = js_keep(functions);
}

napi_value js_preload_function(const char *name) {
  return js_get(js_kept(preload), js_new_string(name));
}

napi_value js_call_preload(const char *name, size_t count, const napi_value *values) {
  return js_call(js_kept(preload), js_preload_function(name), count, values);
}

napi_value js_peek(napi_value object, const char *name) {
  return js_call_preload("peek", 2, (napi_value[]){object, js_new_string(name)});
}

napi_handle_scope js_open_scope(void) {
  napi_handle_scope scope = NULL;
  napi_open_handle_scope(v8.env, &scope);
  return scope;
}

void js_close_scope(napi_handle_scope *scope) {
  napi_close_handle_scope(v8.env, *scope);
}

napi_ref js_keep(napi_value object) {
  napi_ref reference = NULL;
  napi_create_reference(v8.env, object, 1, &reference);
  return reference;
}

napi_value js_kept(napi_ref reference) {
  napi_value object = NULL;
  napi_get_reference_value(v8.env, reference, &object);
  return object;
}

void js_release(napi_ref *reference) {
  if (*reference)
    napi_delete_reference(v8.env, *reference);
  *reference = NULL;
}
