/* Checks the events of one loop and adds them to it. Nothing else writes to a loop. */
#ifndef MODEL_BUILDER_H
#define MODEL_BUILDER_H

#include "model/loop.h"
#include "model/texts.h"

struct builder;

/* `texts` must outlive it. */
struct builder *builder_new(struct texts *texts);
void builder_free(struct builder *builder);

/* As model_apply. */
bool builder_apply(struct builder *builder, const struct event *event);

#endif
