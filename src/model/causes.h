/* The async stack: the moments at which the user's code set each step in motion. */
#ifndef MODEL_CAUSES_H
#define MODEL_CAUSES_H

#include "model/state.h"

/* The moment at which the user's code asked for this occurrence, perhaps through internal ones. For
 * an interval or a handle that is when it was first set up. 0 if there is none. */
uint32_t causes_scheduling(const struct loop *loop, uint32_t id);

/* The same, but 0 for any run of a callback after its first. */
uint32_t causes_latest_scheduling(const struct loop *loop, uint32_t id);

/* causes_scheduling of the step that is running at the lens's moment, or has just ended. */
uint32_t causes_of_moment(struct lens lens);

#endif
