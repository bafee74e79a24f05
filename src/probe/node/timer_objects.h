/* Follows Node's Timeout and Immediate objects as they are set, refreshed, unreferenced and
 * cleared. async_hooks reports none of that in time, so it is read from the objects. */
#ifndef PROBE_NODE_TIMER_OBJECTS_H
#define PROBE_NODE_TIMER_OBJECTS_H

#include "probe/node/resources.h"

void timer_objects_start(void);

/* Has the preload watch the methods of this object's class, the first time that one is seen. */
void timer_objects_watch_class(enum kind kind, uint64_t async_id, napi_value object);

void timer_objects_add(struct resource *resource, napi_value object);
void timer_objects_begin(struct resource *resource);
void timer_objects_end(struct resource *resource);
void timer_objects_catch_up(void);

/* One of the watched functions has been called on this timer or immediate. */
void timer_objects_on_change(uint64_t async_id, napi_value object);

#endif
