/* The little of V8's public C++ interface that Node-API lacks, called from C, and helpers for
 * Node-API itself. A napi_value is a v8::Local, and a member function takes it as `this`. */
#ifndef PROBE_NODE_V8_H
#define PROBE_NODE_V8_H

#define NAPI_VERSION 8
#include <glib.h>
#include <node_api.h>
#include <stdbool.h>

enum promise_event { PROMISE_INIT, PROMISE_RESOLVE, PROMISE_BEFORE, PROMISE_AFTER };
enum promise_state { PROMISE_PENDING, PROMISE_FULFILLED, PROMISE_REJECTED };

enum { V8_STACK_DETAILED = 0x7f }; /* StackTrace::kDetailed */

/* From 0. */
struct v8_location {
  int line, column;
};

typedef void v8_promise_hook(enum promise_event event, napi_value promise, napi_value parent);
typedef napi_value v8_stack_formatter(napi_value context, napi_value error, napi_value call_sites);

struct v8 {
  napi_env env;
  void *isolate;

  void *(*current_isolate)(void);
  napi_value (*current_context)(void *isolate);

  void (*add_collection_callback)(void *isolate,
                                  void (*callback)(void *isolate, int type, int flags), int types);

  void (*set_promise_hook)(void *isolate, v8_promise_hook *hook);
  enum promise_state (*promise_state)(napi_value promise);
  bool (*promise_has_handler)(napi_value promise);
  napi_value (*new_private)(void *isolate, napi_value name);
  napi_value (*get_private)(napi_value object, napi_value context, napi_value key);
  uint16_t (*set_private)(napi_value object, napi_value context, napi_value key, napi_value value);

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

  int (*name_hash)(napi_value string);

  int (*function_script_id)(napi_value function);
  int (*function_line)(napi_value function);
  int (*function_column)(napi_value function);
  napi_value (*function_name)(napi_value function);
  napi_value (*function_bound_target)(napi_value function);

  void (*set_stack_formatter)(void *isolate, v8_stack_formatter *formatter);
  v8_stack_formatter *node_stack_formatter;
  napi_value (*create_message)(void *isolate, napi_value error);
  napi_value (*throw_exception)(void *isolate, napi_value exception);
  napi_value (*message_text)(napi_value message);
  napi_value (*message_script_name)(napi_value message);
  uint64_t (*message_line)(napi_value message, napi_value context); /* a Maybe<int> */
  int (*message_column)(napi_value message);
};

extern struct v8 v8;

/* Returns the name of a function that this Node lacks, or NULL. */
const char *v8_bind(napi_env env);

/* "" for anything but a string. The caller frees it. */
char *js_string(napi_value value);
/* The same, for a string that may hold a NUL. */
GString *js_text(napi_value value);
/* For names: at most `size` - 1 bytes, with no allocation. */
void js_short_string(napi_value value, char *buffer, size_t size);
/* NAN for anything but a number. */
double js_number(napi_value value);
/* 0 for anything that cannot be an async id. */
uint64_t js_id(napi_value value);
bool js_is_true(napi_value value);
bool js_is(napi_value value, napi_valuetype type);
/* 0 for anything but an array. */
uint32_t js_length(napi_value array);
napi_value js_integer(uint32_t number);
napi_value js_new_string(const char *text);

/* A property name, made once and kept in `*cache`. */
napi_value js_key(const char *name, napi_ref *cache);
#define JS_GET(object, name)                                                                       \
  __extension__({                                                                                  \
    static napi_ref key;                                                                           \
    js_get(object, js_key(name, &key));                                                            \
  })
napi_value js_get(napi_value object, napi_value key);
/* For a property that may be missing, or an object that is the program's: runs no getter or trap.
 */
napi_value js_peek(napi_value object, const char *name);

/* NULL if it throws; the exception is discarded. */
napi_value js_call(napi_value receiver, napi_value function, size_t count,
                   const napi_value *values);
/* Calls one of the functions that the preload handed over. */
napi_value js_call_preload(const char *name, size_t count, const napi_value *values);
napi_value js_preload_function(const char *name);
void js_set_preload(napi_value functions);

/* Opens a handle scope for the rest of the block. Markers and write() reach the probe with none. */
#define HANDLE_SCOPE                                                                               \
  __attribute__((cleanup(js_close_scope), unused)) napi_handle_scope scope = js_open_scope()
napi_handle_scope js_open_scope(void);
void js_close_scope(napi_handle_scope *scope);

napi_ref js_keep(napi_value object);
napi_value js_kept(napi_ref reference);
void js_release(napi_ref *reference);
napi_ref js_keep_primitive(napi_value value);
napi_value js_kept_primitive(napi_ref reference);

#endif
