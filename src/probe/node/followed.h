/* Records the user's promises, and how they settle. */
#ifndef PROBE_NODE_FOLLOWED_H
#define PROBE_NODE_FOLLOWED_H

#include "probe/node/stack.h"

void followed_start(void);

/* With values every promise is followed. Without, as many from one site as a function has line
 * steps, and none where there are no line steps. */
bool followed_wants(uint32_t site);

/* Returns its number in the recording. `foreign` is NULL for a new promise of the user's; otherwise
 * it is one that was made elsewhere, on which `frame` is about to wait. */
uint32_t followed_add(uint32_t frame, uint32_t site, napi_value foreign);

/* It has just settled, by the doing of `frame` or of no code of the user's. */
void followed_settle(uint32_t number, napi_value promise, uint32_t frame);

#endif
