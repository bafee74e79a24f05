/* Follows each call that takes line steps, from its first to its leaving the stack, and has the
 * variables of those that are on it read. */
#ifndef PROBE_NODE_ACTIVATIONS_H
#define PROBE_NODE_ACTIVATIONS_H

#include "probe/node/stack.h"
#include "probe/v8/frames.h"

void activations_start(void);

/* Records a line step of the innermost of `frames`, which is at that depth; with 0, at one that is
 * not known. */
void activations_step(const struct stop *stop, const GArray *frames, uint32_t depth);
/* The function that has just taken a step will take no more. */
void activations_lose_sight(void);

/* Records the leaving of those that have left. No more than `depth` of the user's frames are on the
 * stack; 0 if that is not known. */
void activations_prune(uint32_t depth);
void activations_end_step(enum end_reason reason);

/* The call at this depth is about to await. Returns its own promise, or NULL if it is not followed.
 */
napi_value activations_note_await(uint32_t depth);

#endif
