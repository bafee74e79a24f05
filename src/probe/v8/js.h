/* Node-API, on this thread's isolate. */
#ifndef PROBE_V8_JS_H
#define PROBE_V8_JS_H

#include "probe/v8/isolate.h"

/* `preload` has the functions that the preload hands over. */
void js_start(napi_value preload);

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
/* False for what V8 keeps in a variable in place of a value. */
bool js_is_value(napi_value value);
bool js_is_true(napi_value value);
bool js_is(napi_value value, napi_valuetype type);
/* 0 for anything but an array. */
uint32_t js_length(napi_value array);
napi_value js_integer(uint32_t number);
napi_value js_new_string(const char *text);

static inline napi_value js_context(void) {
  return v8.current_context(isolate->in_v8);
}

napi_value js_get(napi_value object, napi_value key);
/* For these three `name` is a literal, or interned, and its string is V8's one for that text. */
napi_value js_key(const char *name);
napi_value js_get_named(napi_value object, const char *name);
/* For a property that may be missing, or an object that is the program's: runs no getter or trap.
 */
napi_value js_peek(napi_value object, const char *name);

/* NULL if it throws; the exception is discarded. */
napi_value js_call(napi_value receiver, napi_value function, size_t count,
                   const napi_value *values);
/* Whether Node has forbidden this thread any more JavaScript. */
bool js_is_being_stopped(void);
/* Calls one of the functions that the preload handed over. */
napi_value js_call_preload(const char *name, size_t count, const napi_value *values);
napi_value js_preload_function(const char *name);

/* Opens a handle scope for the rest of the block. Markers and write() reach the probe with none. */
#define HANDLE_SCOPE HANDLE_SCOPE_IF(true)
#define HANDLE_SCOPE_IF(is_needed)                                                                 \
  __attribute__((cleanup(js_close_scope), unused)) napi_handle_scope scope =                       \
      (is_needed) ? js_open_scope() : NULL
napi_handle_scope js_open_scope(void);
void js_close_scope(napi_handle_scope *scope);

/* A handle that outlives its scope. A weak one keeps nothing alive: when its object dies, V8 sets
 * `*global`, which must not move, to NULL. */
void js_hold(napi_value *global, napi_value object);
void js_hold_weakly(napi_value *global, napi_value object);
void js_release(napi_value *global);

static inline napi_value js_keep(napi_value object) {
  napi_value global = NULL;
  js_hold(&global, object);
  return global;
}

#endif
