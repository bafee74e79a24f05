/* Applies the events that carry values. */
#ifndef MODEL_BUILD_VARIABLES_H
#define MODEL_BUILD_VARIABLES_H

#include "model/building.h"

bool build_value(struct builder *builder, const struct event *event);
bool build_variable(struct builder *builder, const struct event *event);
bool build_binding(struct builder *builder, const struct event *event);
bool build_set(struct builder *builder, const struct event *event);
bool build_reading(struct builder *builder, const struct event *event);

void build_variables_clear(struct builder *builder);

#endif
