/* Finds the user's listener among an emitter's. */
#ifndef PROBE_NODE_LISTENERS_H
#define PROBE_NODE_LISTENERS_H

#include "probe/v8/js.h"

struct listeners {
  uint32_t count;
  uint32_t users; /* the site at which the first of the user's starts, or 0 */
};

/* With no emitter, those of `process`. */
struct listeners listeners_of(napi_value emitter, const char *event);

#endif
