/* The events that tell what is waited for, and where the time goes. */
#ifndef MODEL_BUILD_WAITS_H
#define MODEL_BUILD_WAITS_H

#include "model/building.h"

bool build_name(struct builder *builder, const struct event *event);
bool build_work(struct builder *builder, const struct event *event);
bool build_sample(struct builder *builder, const struct event *event);
bool build_message(struct builder *builder, const struct event *event);

/* The step has just begun, and may start a drain of the microtasks or go on with one. */
void build_drain(struct builder *builder, uint32_t id);
/* The running step has been claimed. A script or a module is no part of a drain. */
void build_drain_end(struct builder *builder);

#endif
