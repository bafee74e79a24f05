/* A run, built from its events: its loops, each apart from the others, and the sources that they
 * share. Only model_apply changes any of it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/loop.h"

struct model;

/* It has its first loop from the beginning. */
struct model *model_new(void);
void model_free(struct model *model);

/* Returns false, having changed nothing that can be seen, if the event contradicts those before. Of
 * an event whose type it does not know it takes only the time. */
bool model_apply(struct model *model, const struct event *event);

/* NULL if no loop of that number has started. A loop stays at its address. */
const struct loop *model_loop(const struct model *model, uint32_t number);

/* Each struct source once. */
const GPtrArray *model_sources(const struct model *model);

#endif
