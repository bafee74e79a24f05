#include "probe/node/listeners.h"

#include "probe/node/scripts.h"

struct listeners listeners_of(napi_value emitter, const char *event) {
  napi_value all = js_call_preload("listenersOf", emitter ? 2 : 1,
                                   (napi_value[]){js_new_string(event), emitter});
  struct listeners found = {0};
  for (napi_value each; js_is(each = js_get(all, js_integer(found.count)), napi_function);
       found.count++)
    found.users = found.users ? found.users : scripts_function_site(each);
  return found;
}
