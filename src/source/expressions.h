/* Reads off the tokens what becomes of a call's result, and what is being waited on. Each text is
 * new, or NULL if there is no such thing at the offset. */
#ifndef SOURCE_EXPRESSIONS_H
#define SOURCE_EXPRESSIONS_H

#include "source/source.h"

bool expressions_is_call(const struct source *source, uint32_t offset);
/* The runtime says that a method or a `function` starts at its parameters. */
bool expressions_starts_async_function(const struct source *source, uint32_t offset);

/* `import('fs')`, if a promise that is made at the offset is that of an import(). */
char *expressions_import(const struct source *source, uint32_t offset);

/* These are of the call at the offset, taken as a whole with what it is called on. */
bool expressions_is_returned(const struct source *source, uint32_t offset);
char *expressions_assigned_to(const struct source *source, uint32_t offset);
/* `fetch(url)`, for the `then` of fetch(url).then(…). */
char *expressions_receiver(const struct source *source, uint32_t offset);

/* What the `await` at or beside the offset waits on. */
char *expressions_awaited(const struct source *source, uint32_t offset);

/* Whether the line has the word in its code. */
bool expressions_line_mentions(const struct source *source, uint32_t line, const char *word);

#endif
