/* The variables that the frames on the stack can see, and their values, at one moment. A frame's
 * scope is the number of its BOUND_FRAME binding; 0 where its variables were not taken. */
#ifndef MODEL_SCOPE_H
#define MODEL_SCOPE_H

#include "model/state.h"

static inline bool scope_is_recorded(const struct loop *loop) {
  return loop->readings->len > 1;
}

uint32_t scope_of_top(struct lens lens);
/* The moment at which that was read. */
uint32_t scope_read_at(struct lens lens);

static inline uint32_t scope_of_caller(const struct loop *loop, uint32_t scope) {
  return loop_binding(loop, scope)->caller;
}

/* The binding after this one in its frame, or NULL. */
static inline const struct binding *scope_next(const struct loop *loop,
                                               const struct binding *each) {
  const struct binding *next = loop_binding(loop, each->rest);
  return next->bound_as == BOUND_FRAME ? NULL : next;
}

static inline const struct binding *scope_first(const struct loop *loop, uint32_t scope) {
  return scope_next(loop, loop_binding(loop, scope));
}

static inline bool scope_was_taken(const struct loop *loop, uint32_t scope) {
  const struct binding *first = scope_first(loop, scope);
  return scope != 0 && !(first && first->bound_as == BOUND_OMITTED);
}

/* The last moment up to the lens's at which the step's own callback was read, and the last of those
 * that is a line step. 0 if there is none. */
uint32_t scope_last_reading(struct lens lens, uint32_t id);
uint32_t scope_last_line_step(struct lens lens, uint32_t id);

/* The change that is in force. It is blank if the variable has not been read yet. */
const struct change *scope_change(struct lens lens, uint32_t variable);
/* The preview; NULL if it is not initialized, or has not been read yet. */
const char *scope_value(struct lens lens, uint32_t variable);
/* The nearest that gave it a new value, up to the lens's moment or after it; or NULL. The one
 * before such a change, at [-1], has the old value. */
const struct change *scope_last_change(struct lens lens, uint32_t variable);
const struct change *scope_next_change(struct lens lens, uint32_t variable);

/* Whether its value, which it must have, fits in a sentence. */
bool scope_is_short(const struct loop *loop, const struct change *change);

/* A variable of the top frame's that other code changed while its callback waited. */
struct surprise {
  uint32_t variable;
  const struct change *before, *last;
  uint32_t causes; /* how many moves of the stack's top changed it: 1, or 2 for more */
};

/* The lens is at the callback's first line step. The variable is 0 if there is no surprise. */
struct surprise scope_surprise(struct lens lens);

/* Likewise: a variable that the callback has to itself, where the others that the same call
 * scheduled have another of that name. 0 if there is none. */
uint32_t scope_own_copy(struct lens lens);

/* The first line step of the step's own callback, if that comes by the lens's moment; or 0. */
uint32_t scope_first_line_step(struct lens lens, uint32_t id);

#endif
