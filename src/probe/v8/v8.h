/* The little of V8's public C++ interface that Node-API lacks, called from C. A napi_value is a
 * v8::Local, and a member function takes it as `this`. */
#ifndef PROBE_V8_V8_H
#define PROBE_V8_V8_H

#include "trace/event.h"

#define NAPI_VERSION 8
#include <glib.h>
#include <node_api.h>
#include <stdbool.h>

enum promise_event { PROMISE_INIT, PROMISE_RESOLVE, PROMISE_BEFORE, PROMISE_AFTER };

enum {
  V8_STACK_DETAILED = 0x7f, /* StackTrace::kDetailed */
  V8_ONLY_ENUMERABLE = 2,
  V8_ONLY_CONFIGURABLE = 4,
  V8_SKIP_SYMBOLS = 16,
  V8_NAMES_AS_STRINGS = 0,
  V8_INTERNALIZED = 1,
};

/* From 0. */
struct v8_location {
  int line, column;
};

typedef bool v8_test(napi_value value);
typedef void v8_promise_hook(enum promise_event event, napi_value promise, napi_value parent);
typedef napi_value v8_stack_formatter(napi_value context, napi_value error, napi_value call_sites);

struct v8 {
  void *(*current_isolate)(void);
  napi_value (*current_context)(void *isolate);

  void (*add_collection_callback)(void *isolate,
                                  void (*callback)(void *isolate, int type, int flags), int types);

  void (*request_interrupt)(void *isolate, void (*callback)(void *isolate, void *data), void *data);

  bool (*is_terminating)(void *isolate);
  void (*terminate)(void *isolate);

  void (*set_promise_hook)(void *isolate, v8_promise_hook *hook);
  enum promise_state (*promise_state)(napi_value promise);
  bool (*promise_has_handler)(napi_value promise);

  void *(*microtask_queue)(napi_value context);
  void (*enqueue_microtask)(void *isolate, void (*task)(void *), void *data);
  void (*run_microtasks)(void *isolate);
  bool (*is_running_microtasks)(void *isolate);

  napi_value (*current_stack)(void *isolate, int frame_limit, int options);
  int (*frame_count)(napi_value stack);
  napi_value (*frame_at)(napi_value stack, void *isolate, uint32_t index);
  struct v8_location (*frame_location)(napi_value frame);
  int (*frame_script_id)(napi_value frame);
  napi_value (*frame_script_name)(napi_value frame);
  napi_value (*frame_script_source)(napi_value frame);
  napi_value (*frame_function_name)(napi_value frame);

  napi_value (*new_string)(void *isolate, const char *text, int type, int length);
  int (*name_hash)(napi_value string);
  int (*object_hash)(napi_value object);
  int (*internal_field_count)(napi_value object);
  const uintptr_t *(*internal_field)(napi_value object, int index); /* a Local is an address */

  int (*function_script_id)(napi_value function);
  int (*function_line)(napi_value function);
  int (*function_column)(napi_value function);
  napi_value (*function_name)(napi_value function);
  napi_value (*function_bound_target)(napi_value function);

  bool (*frame_is_constructor)(napi_value frame);
  napi_value (*compile)(napi_value context, napi_value source, void *origin);
  void (*enter_context)(napi_value context);
  void (*exit_context)(napi_value context);
  void (*start_catching)(void *try_catch, void *isolate);
  void (*stop_catching)(void *try_catch);

  /* One of these two: since Node 22 it takes the object itself. */
  uintptr_t *(*globalize_handle)(void *isolate, napi_value object);
  uintptr_t *(*globalize_object)(void *isolate, uintptr_t object);
  void (*make_weak)(uintptr_t **global);
  void (*dispose_global)(uintptr_t *global);

  v8_test *is_proxy, *is_map, *is_set, *is_weak_map, *is_weak_set, *is_regexp, *is_error,
      *is_promise;
  v8_test *is_async_function, *is_generator_function, *is_generator, *is_namespace, *is_arguments;
  v8_test *is_boxed_number, *is_boxed_string, *is_boxed_boolean, *has_interceptor;
  napi_value (*constructor_name)(napi_value object);
  napi_value (*own_names)(napi_value object, napi_value context, int filter, int conversion);
  napi_value (*own_descriptor)(napi_value object, napi_value context, napi_value name);
  napi_value (*collection_entries)(napi_value collection, bool *are_pairs);
  size_t (*view_length)(napi_value view);
  size_t (*copy_view)(napi_value view, void *bytes, size_t length);
  size_t (*map_size)(napi_value map);
  size_t (*set_size)(napi_value set);
  napi_value (*promise_result)(napi_value promise);
  napi_value (*proxy_target)(napi_value proxy);
  napi_value (*regexp_source)(napi_value regexp);
  int (*regexp_flags)(napi_value regexp);
  napi_value (*symbol_description)(napi_value symbol, void *isolate);

  void (*set_stack_formatter)(void *isolate, v8_stack_formatter *formatter);
  v8_stack_formatter *node_stack_formatter;
  void (*set_abort_test)(void *isolate, bool (*should_abort)(void *isolate));
  bool (*node_should_abort)(void *isolate);
  napi_value (*create_message)(void *isolate, napi_value error);
  napi_value (*throw_exception)(void *isolate, napi_value exception);
  napi_value (*message_text)(napi_value message);
  napi_value (*message_script_name)(napi_value message);
  napi_value (*message_source)(napi_value message, napi_value context);
  uint64_t (*message_line)(napi_value message, napi_value context); /* a Maybe<int> */
  int (*message_column)(napi_value message);
};

/* It is the same for every isolate. */
extern struct v8 v8;

/* Returns the name of a function that this Node lacks, or NULL. */
const char *v8_bind(void);

#endif
