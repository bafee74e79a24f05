#include "probe/v8/v8.h"

#include <dlfcn.h>
#include <glib.h>

struct v8 v8;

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
    {&v8.internal_field_count, "_ZNK2v86Object18InternalFieldCountEv"},
    {&v8.internal_field, "_ZN2v86Object20SlowGetInternalFieldEi"},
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

const char *v8_bind(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++) {
    void *address = dlsym(RTLD_DEFAULT, bindings[i].symbol);
    if (!address)
      return bindings[i].symbol;
    memcpy(bindings[i].slot, &address, sizeof address);
  }
  return NULL;
}
