/* The events of `process` whose handlers no queue holds. */
#ifndef PROBE_NODE_PROCESS_EVENTS_H
#define PROBE_NODE_PROCESS_EVENTS_H

#include "probe/v8/js.h"

/* Returns true if it is Node that emits the event. Then process_events_after must follow. */
bool process_events_before(const char *name, napi_value argument, napi_value promise);

/* `errors_are_captured`: a domain, or the like, takes them in place of `uncaughtException`. */
void process_events_after(const char *name, bool errors_are_captured);

#endif
