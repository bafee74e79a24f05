/* Which `catch` clause takes an exception. Each returns its line as shown, or 0 if none is known
 * to. */
#ifndef MODEL_THROWS_H
#define MODEL_THROWS_H

#include "model/state.h"

/* The lens is at a line step, to which the exception has brought its function. */
uint32_t throws_caught_on(struct lens lens);

/* The occurrence is an `await`, and its promise is rejected. */
uint32_t throws_catch_of_await(const struct loop *loop, uint32_t id);

#endif
