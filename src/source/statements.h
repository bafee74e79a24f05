/* Reads off the tokens which statements and which function a position is in. */
#ifndef SOURCE_STATEMENTS_H
#define SOURCE_STATEMENTS_H

#include "source/source.h"

/* Whether the offset is in what a `throw` throws, or at that word. */
bool statements_is_throw(const struct source *source, uint32_t offset);

bool statements_is_in_async_function(const struct source *source, uint32_t offset);

struct clause {
  uint32_t start, end; /* offsets; both 0 if there is none */
  bool is_empty;
};

/* The `catch` that takes what is thrown at the offset, in the same function. */
struct clause statements_catch_around(const struct source *source, uint32_t offset);

#endif
