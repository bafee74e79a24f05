/* Applies the events that make and settle promises, and links those to their reactions. */
#ifndef MODEL_BUILD_PROMISES_H
#define MODEL_BUILD_PROMISES_H

#include "model/building.h"

bool build_promise(struct builder *builder, const struct event *event);
bool build_settle(struct builder *builder, const struct event *event);

/* The occurrence has just been scheduled by this event, which has been checked. */
void build_reaction(struct builder *builder, uint32_t id, const struct event *schedule);
/* One that has a reaction has just begun. */
void build_arrival(struct builder *builder, uint32_t id);

#endif
