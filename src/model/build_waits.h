/* The events that tell what is waited for, and where the time goes. */
#ifndef MODEL_BUILD_WAITS_H
#define MODEL_BUILD_WAITS_H

#include "model/building.h"

bool build_name(struct builder *builder, const struct event *event);
bool build_work(struct builder *builder, const struct event *event);
bool build_sample(struct builder *builder, const struct event *event);
bool build_message(struct builder *builder, const struct event *event);

#endif
