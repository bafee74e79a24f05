/* The user's promises at one moment: their states, and the ways that an outcome takes among them.
 */
#ifndef MODEL_PROMISES_H
#define MODEL_PROMISES_H

#include "model/state.h"

/* Blank if the occurrence has none. */
const struct reaction *promises_reaction_of(const struct loop *loop, uint32_t id);

/* How many have been made. */
uint32_t promises_made(struct lens lens);
enum promise_state promises_state(struct lens lens, uint32_t promise);

/* False for one that only V8 can get hold of. */
bool promises_is_shown(const struct loop *loop, uint32_t promise);

/* Where it was made or, for a foreign one, first waited on. */
uint32_t promises_frame(const struct loop *loop, uint32_t promise);
/* Whether it is that of a call of an async function, whose frame that is. */
bool promises_is_of_async_call(const struct loop *loop, uint32_t promise);

/* The one that the reaction works towards, or 0. */
uint32_t promises_target(const struct reaction *reaction);

/* How many of a combinator's elements have been dealt with. */
uint32_t promises_arrivals(struct lens lens, uint32_t promise);

/* Which argument of `then`, `catch` or `finally` the occurrence calls, or would call if its promise
 * were `is_rejected`. -1 if it calls none, and only hands the outcome on. */
int promises_handler(const struct loop *loop, uint32_t id, bool is_rejected);

/* Whether the reaction to a rejection deals with it, as against handing it on to its target. */
bool promises_takes_rejection(const struct loop *loop, const struct reaction *reaction);

/* The first of the chain of promises that handed a rejection on to this one. */
uint32_t promises_first_rejected(const struct loop *loop, uint32_t promise);

#endif
