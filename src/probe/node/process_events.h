/* The events of `process` whose handlers no queue holds, and the errors that lead to some of them.
 */
#ifndef PROBE_NODE_PROCESS_EVENTS_H
#define PROBE_NODE_PROCESS_EVENTS_H

#include "probe/node/v8.h"

void process_events_start(void);

/* `listeners` is an array. Returns true if a step has begun, which must then be ended. */
bool process_events_before(const char *name, napi_value listeners, napi_value argument);

#endif
