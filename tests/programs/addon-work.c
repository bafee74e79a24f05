/* Gives the pool a job that sleeps, through Node-API or straight through libuv. */
#include <node_api.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

static void sleep_in_pool(napi_env env, void *callback) {
  (void)env, (void)callback;
  usleep(150000);
}

static void call_back(napi_env env, napi_status status, void *callback) {
  (void)status;
  napi_value function;
  napi_get_reference_value(env, callback, &function);
  napi_call_function(env, function, function, 0, NULL, NULL);
}

static napi_value nap(napi_env env, napi_callback_info info) {
  napi_value function;
  napi_value name;
  napi_ref callback;
  napi_async_work work;
  napi_get_cb_info(env, info, &(size_t){1}, &function, NULL, NULL);
  napi_create_reference(env, function, 1, &callback);
  napi_create_string_utf8(env, "nap", NAPI_AUTO_LENGTH, &name);
  napi_create_async_work(env, NULL, name, sleep_in_pool, call_back, callback, &work);
  napi_queue_async_work(env, work);
  return NULL;
}

static void sleep_unannounced(uv_work_t *work) {
  sleep_in_pool(NULL, work);
}

static napi_value nap_unannounced(napi_env env, napi_callback_info info) {
  (void)info;
  uv_loop_t *uv;
  napi_get_uv_event_loop(env, &uv);
  uv_queue_work(uv, calloc(1, sizeof(uv_work_t)), sleep_unannounced, NULL);
  return NULL;
}

NAPI_MODULE_INIT() {
  const napi_property_descriptor functions[] = {
      {.utf8name = "nap", .method = nap},
      {.utf8name = "napUnannounced", .method = nap_unannounced}};
  napi_define_properties(env, exports, 2, functions);
  return exports;
}
