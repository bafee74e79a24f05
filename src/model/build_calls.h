/* Applies the events that move the call stack. */
#ifndef MODEL_BUILD_CALLS_H
#define MODEL_BUILD_CALLS_H

#include "model/building.h"

bool build_line(struct builder *builder, const struct event *event);
bool build_leave(struct builder *builder, const struct event *event);

#endif
