/* A run's loops together: which of them are shown, and what passes between them. */
#ifndef MODEL_LOOPS_H
#define MODEL_LOOPS_H

#include "model/state.h"

/* The one with which the run ends. */
static inline const struct loop *loops_first(const struct loop *any) {
  return any->siblings->pdata[FIRST_LOOP];
}

/* Those that have run the user's code, by their numbers. The caller frees the array. */
GPtrArray *loops_numbered(const struct loop *any);
/* The first of those; or else the first of all. */
const struct loop *loops_main(const struct loop *any);

/* Whether there is another that can be shown, be it only a command's own. */
bool loops_are_several(const struct loop *any);

/* Whether some process could not be probed. */
bool loops_have_unwatched(const struct loop *any);

/* When a moment reached loopscope, among those of all the loops. It proves no order between two
 * loops, but contradicts none that a message or an exit has fixed. */
uint64_t loops_arrival(const struct loop *loop, uint32_t moment);

/* The message at the lens's moment; or else the one that the present step received, or its first.
 * NULL if there is none. */
const struct message *loops_message_of(struct lens lens);
/* NULL unless this step received one. */
const struct message *loops_received_by(const struct loop *loop, uint32_t id);

#endif
