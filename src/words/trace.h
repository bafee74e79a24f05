/* An async stack in words. */
#ifndef WORDS_TRACE_H
#define WORDS_TRACE_H

#include "model/causes.h"
#include "words/label.h"

/* The name of the function at one of its frames. */
struct label trace_function(const struct loop *loop, const struct cause *cause);

/* The function that an `await` has suspended: `query(2)`, or MODULE_BODY at the top level. */
struct label trace_awaiter(const struct loop *loop, uint32_t id);

/* Appends at most so many frames, each on a line that starts with `indent`. */
void trace_append(GString *text, const struct loop *loop, const GArray *stack, const char *indent,
                  uint32_t most);

#endif
