/* Finds where the loop was kept from turning while something else was ready or due. */
#ifndef MODEL_STALLS_H
#define MODEL_STALLS_H

#include "model/finding.h"

/* A long step as a block, with no victim yet. */
struct finding stalls_about_step(const struct loop *loop, uint32_t id, struct hot_spot spot);

/* Each appends a struct finding for every case. */
void stalls_find_blocks(const struct loop *loop, GArray *found);
void stalls_find_starvation(const struct loop *loop, GArray *found);

#endif
