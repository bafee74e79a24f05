#include "probe/v8/isolate.h"

_Thread_local struct isolate *isolate;

void isolate_start(napi_env env) {
  isolate = g_new(struct isolate, 1);
  *isolate = (struct isolate){.env = env, .in_v8 = v8.current_isolate()};
}
