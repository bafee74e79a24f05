/* What a function declares, read off its tokens. `function` is the offset at which the runtime says
 * that it starts, and `position` one inside it. Names are interned. */
#ifndef SOURCE_DECLARATIONS_H
#define SOURCE_DECLARATIONS_H

#include "source/source.h"

/* Appends a name for each parameter, or "" for a pattern or the rest. */
void declarations_parameters(const struct source *source, uint32_t function, GPtrArray *names);
/* That of a function expression, which is a variable inside it; or NULL. */
const char *declarations_own_name(const struct source *source, uint32_t function);
uint32_t declarations_length(const struct source *source, uint32_t function);
bool declarations_is_arrow(const struct source *source, uint32_t function);
/* The set of the names that stand in it, other than as those of properties; and `this`. */
GHashTable *declarations_mentions(const struct source *source, uint32_t function,
                                  GPtrArray *in_order);

/* Appends to `pending` those of its `let`, `const` and `class` names that are in scope, but not yet
 * initialized. Inside the pattern of a for-in or for-of, the others of that go to `in_transit`. */
void declarations_pending(const struct source *source, uint32_t function, uint32_t position,
                          GPtrArray *pending, GPtrArray *in_transit);

/* Positions with the same `block` have the same variables in scope, unless one `is_apart`. */
struct region {
  int32_t block;
  bool is_apart; /* a loop's variables may be in scope, which no braces enclose */
};

struct region declarations_region(const struct source *source, uint32_t function,
                                  uint32_t position);

#endif
