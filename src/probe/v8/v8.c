#include "probe/v8/v8.h"

#include <dlfcn.h>
#include <glib.h>

#define GLOBALIZE "_ZN2v812api_internal18GlobalizeReferenceEPNS_8internal7IsolateE"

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
    {&v8.is_terminating, "_ZN2v87Isolate22IsExecutionTerminatingEv"},
    {&v8.terminate, "_ZN2v87Isolate18TerminateExecutionEv"},
    {&v8.request_interrupt, "_ZN2v87Isolate16RequestInterruptEPFvPS0_PvES2_"},

    {&v8.promise_state, "_ZN2v87Promise5StateEv"},
    {&v8.promise_has_handler, "_ZNK2v87Promise10HasHandlerEv"},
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
    {&v8.new_string, "_ZN2v86String11NewFromUtf8EPNS_7IsolateEPKcNS_13NewStringTypeEi"},
    {&v8.name_hash, "_ZN2v84Name15GetIdentityHashEv"},
    {&v8.object_hash, "_ZN2v86Object15GetIdentityHashEv"},
    {&v8.internal_field_count, "_ZNK2v86Object18InternalFieldCountEv"},
    {&v8.internal_field, "_ZN2v86Object20SlowGetInternalFieldEi"},
    {&v8.function_script_id, "_ZNK2v88Function8ScriptIdEv"},
    {&v8.function_line, "_ZNK2v88Function19GetScriptLineNumberEv"},
    {&v8.function_column, "_ZNK2v88Function21GetScriptColumnNumberEv"},
    {&v8.function_name, "_ZNK2v88Function7GetNameEv"},
    {&v8.function_bound_target, "_ZNK2v88Function16GetBoundFunctionEv"},
    {&v8.frame_is_constructor, "_ZNK2v810StackFrame13IsConstructorEv"},
    {&v8.compile,
     "_ZN2v86Script7CompileENS_5LocalINS_7ContextEEENS1_INS_6StringEEEPNS_12ScriptOriginE"},
    {&v8.enter_context, "_ZN2v87Context5EnterEv"},
    {&v8.exit_context, "_ZN2v87Context4ExitEv"},
    {&v8.start_catching, "_ZN2v88TryCatchC1EPNS_7IsolateE"},
    {&v8.stop_catching, "_ZN2v88TryCatchD1Ev"},
    {&v8.make_weak, "_ZN2v812api_internal8MakeWeakEPPm"},
    {&v8.dispose_global, "_ZN2v812api_internal13DisposeGlobalEPm"},
    {&v8.is_proxy, "_ZNK2v85Value7IsProxyEv"},
    {&v8.is_map, "_ZNK2v85Value5IsMapEv"},
    {&v8.is_set, "_ZNK2v85Value5IsSetEv"},
    {&v8.is_weak_map, "_ZNK2v85Value9IsWeakMapEv"},
    {&v8.is_weak_set, "_ZNK2v85Value9IsWeakSetEv"},
    {&v8.is_regexp, "_ZNK2v85Value8IsRegExpEv"},
    {&v8.is_error, "_ZNK2v85Value13IsNativeErrorEv"},
    {&v8.is_promise, "_ZNK2v85Value9IsPromiseEv"},
    {&v8.is_async_function, "_ZNK2v85Value15IsAsyncFunctionEv"},
    {&v8.is_generator_function, "_ZNK2v85Value19IsGeneratorFunctionEv"},
    {&v8.is_generator, "_ZNK2v85Value17IsGeneratorObjectEv"},
    {&v8.is_namespace, "_ZNK2v85Value23IsModuleNamespaceObjectEv"},
    {&v8.is_arguments, "_ZNK2v85Value17IsArgumentsObjectEv"},
    {&v8.is_boxed_number, "_ZNK2v85Value14IsNumberObjectEv"},
    {&v8.is_boxed_string, "_ZNK2v85Value14IsStringObjectEv"},
    {&v8.is_boxed_boolean, "_ZNK2v85Value15IsBooleanObjectEv"},
    {&v8.has_interceptor, "_ZNK2v86Object25HasNamedLookupInterceptorEv"},
    {&v8.constructor_name, "_ZN2v86Object18GetConstructorNameEv"},
    {&v8.own_names, "_ZN2v86Object19GetOwnPropertyNamesENS_5LocalINS_7ContextEEENS_"
                    "14PropertyFilterENS_17KeyConversionModeE"},
    {&v8.own_descriptor,
     "_ZN2v86Object24GetOwnPropertyDescriptorENS_5LocalINS_7ContextEEENS1_INS_4NameEEE"},
    {&v8.collection_entries, "_ZN2v86Object14PreviewEntriesEPb"},
    {&v8.view_length, "_ZN2v815ArrayBufferView10ByteLengthEv"},
    {&v8.copy_view, "_ZN2v815ArrayBufferView12CopyContentsEPvm"},
    {&v8.map_size, "_ZNK2v83Map4SizeEv"},
    {&v8.set_size, "_ZNK2v83Set4SizeEv"},
    {&v8.promise_result, "_ZN2v87Promise6ResultEv"},
    {&v8.proxy_target, "_ZN2v85Proxy9GetTargetEv"},
    {&v8.regexp_source, "_ZNK2v86RegExp9GetSourceEv"},
    {&v8.regexp_flags, "_ZNK2v86RegExp8GetFlagsEv"},
    {&v8.symbol_description, "_ZNK2v86Symbol11DescriptionEPNS_7IsolateE"},
    {&v8.set_stack_formatter, "_ZN2v87Isolate28SetPrepareStackTraceCallbackEPFNS_10MaybeLocalINS_"
                              "5ValueEEENS_5LocalINS_7ContextEEENS4_IS2_EENS4_INS_5ArrayEEEE"},
    {&v8.node_stack_formatter, "_ZN4node25PrepareStackTraceCallbackEN2v85LocalINS0_7ContextEEENS1_"
                               "INS0_5ValueEEENS1_INS0_5ArrayEEE"},
    {&v8.set_abort_test, "_ZN2v87Isolate35SetAbortOnUncaughtExceptionCallbackEPFbPS0_E"},
    {&v8.node_should_abort, "_ZN4node30ShouldAbortOnUncaughtExceptionEPN2v87IsolateE"},
    {&v8.create_message, "_ZN2v89Exception13CreateMessageEPNS_7IsolateENS_5LocalINS_5ValueEEE"},
    {&v8.throw_exception, "_ZN2v87Isolate14ThrowExceptionENS_5LocalINS_5ValueEEE"},
    {&v8.message_text, "_ZNK2v87Message3GetEv"},
    {&v8.message_script_name, "_ZNK2v87Message21GetScriptResourceNameEv"},
    {&v8.message_source, "_ZNK2v87Message9GetSourceENS_5LocalINS_7ContextEEE"},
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
  v8.globalize_handle = dlsym(RTLD_DEFAULT, GLOBALIZE "Pm");
  v8.globalize_object = dlsym(RTLD_DEFAULT, GLOBALIZE "m");
  return v8.globalize_handle || v8.globalize_object ? NULL : GLOBALIZE "m";
}
