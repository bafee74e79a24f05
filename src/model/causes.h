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
/* The same, from a moment that one of these has given. */
uint32_t causes_of_cause(struct lens lens);

/* A frame of the async stack, as it was at a moment. */
struct cause {
  uint32_t frame, moment;
  bool crosses; /* it is the innermost of an earlier callback's */
};

/* Those of the user's functions from this frame outwards, and then from each moment that led to
 * this one, up to a limit. The caller frees the array. */
GArray *causes_stack(const struct loop *loop, uint32_t moment, uint32_t frame);

#endif
