#include "probe/v8/js.h"

#include <math.h>

struct js {
  napi_value preload;
  GHashTable *keys; /* by the address of the literal */
};

void js_start(napi_value preload) {
  isolate->js = g_new(struct js, 1);
  *isolate->js = (struct js){js_keep(preload), g_hash_table_new(NULL, NULL)};
}

GString *js_text(napi_value value) {
  size_t length = 0;
  napi_get_value_string_utf8(isolate->env, value, NULL, 0, &length);
  GString *text = g_string_set_size(g_string_new(NULL), length);
  js_short_string(value, text->str, length + 1);
  return text;
}

char *js_string(napi_value value) {
  return g_string_free(js_text(value), false);
}

void js_short_string(napi_value value, char *buffer, size_t size) {
  buffer[0] = '\0';
  napi_get_value_string_utf8(isolate->env, value, buffer, size, NULL);
}

double js_number(napi_value value) {
  double number = NAN;
  napi_get_value_double(isolate->env, value, &number);
  return number;
}

uint64_t js_id(napi_value value) {
  double number = js_number(value);
  return number >= 1 && number < 0x1p53 ? (uint64_t)number : 0;
}

bool js_is_value(napi_value value) {
  napi_valuetype type;
  return napi_typeof(isolate->env, value, &type) == napi_ok;
}

bool js_is_true(napi_value value) {
  bool truth = false;
  napi_get_value_bool(isolate->env, value, &truth);
  return truth;
}

bool js_is(napi_value value, napi_valuetype type) {
  napi_valuetype found = napi_undefined;
  napi_typeof(isolate->env, value, &found);
  return found == type;
}

uint32_t js_length(napi_value array) {
  uint32_t length = 0;
  napi_get_array_length(isolate->env, array, &length);
  return length;
}

napi_value js_new_string(const char *text) {
  napi_value value = NULL;
  napi_create_string_utf8(isolate->env, text, NAPI_AUTO_LENGTH, &value);
  return value;
}

napi_value js_integer(uint32_t number) {
  napi_value value = NULL;
  napi_create_uint32(isolate->env, number, &value);
  return value;
}

static napi_value unless_thrown(napi_status status, napi_value result) {
  if (status == napi_ok)
    return result;
  napi_get_and_clear_last_exception(isolate->env, &result);
  /* That was meant for the program, and need not reach it from here. */
  if (v8.is_terminating(isolate->in_v8))
    v8.terminate(isolate->in_v8);
  return NULL;
}

bool js_is_being_stopped(void) {
  bool has_exception = false;
  napi_is_exception_pending(isolate->env, &has_exception);
  return !has_exception &&
         napi_strict_equals(isolate->env, js_integer(0), js_integer(0), &(bool){false}) != napi_ok;
}

napi_value js_get(napi_value object, napi_value key) {
  napi_value value = NULL;
  napi_status status = napi_get_property(isolate->env, object, key, &value);
  return unless_thrown(status, value);
}

napi_value js_key(const char *name) {
  napi_value key = g_hash_table_lookup(isolate->js->keys, name);
  if (!key) {
    js_hold(&key, v8.new_string(isolate->in_v8, name, V8_INTERNALIZED, -1));
    g_hash_table_insert(isolate->js->keys, (gpointer)name, key);
  }
  return key;
}

napi_value js_get_named(napi_value object, const char *name) {
  return js_get(object, js_key(name));
}

napi_value js_call(napi_value receiver, napi_value function, size_t count,
                   const napi_value *values) {
  napi_value result = NULL;
  napi_status status = napi_call_function(isolate->env, receiver, function, count, values, &result);
  return unless_thrown(status, result);
}

napi_value js_preload_function(const char *name) {
  return js_get_named(isolate->js->preload, name);
}

napi_value js_call_preload(const char *name, size_t count, const napi_value *values) {
  return js_call(isolate->js->preload, js_preload_function(name), count, values);
}

napi_value js_peek(napi_value object, const char *name) {
  return js_call_preload("peek", 2, (napi_value[]){object, js_key(name)});
}

napi_handle_scope js_open_scope(void) {
  napi_handle_scope scope = NULL;
  napi_open_handle_scope(isolate->env, &scope);
  return scope;
}

void js_close_scope(napi_handle_scope *scope) {
  if (*scope)
    napi_close_handle_scope(isolate->env, *scope);
}

void js_hold(napi_value *global, napi_value object) {
  js_release(global);
  if (object)
    *global =
        (napi_value)(v8.globalize_object ? v8.globalize_object(isolate->in_v8, *(uintptr_t *)object)
                                         : v8.globalize_handle(isolate->in_v8, object));
}

void js_hold_weakly(napi_value *global, napi_value object) {
  js_hold(global, object);
  v8.make_weak((uintptr_t **)global);
}

void js_release(napi_value *global) {
  if (*global)
    v8.dispose_global((uintptr_t *)*global);
  *global = NULL;
}
