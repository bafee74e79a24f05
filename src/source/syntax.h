/* Reads calls and functions off the tokens, to say in a few characters what a piece of code is.
 * Each function returns a new string, or NULL if there is no such thing at the offset. */
#ifndef SOURCE_SYNTAX_H
#define SOURCE_SYNTAX_H

#include "source/source.h"

/* These tokens on one line, cut with an ellipsis at `longest` characters. */
char *syntax_text(const struct source *source, int32_t first, int32_t end, glong longest);

/* `readFile`, for the call fs.readFile(…). */
char *syntax_callee(const struct source *source, uint32_t offset);

/* `console.log(1)`, or `setTimeout(…)` if the arguments are long. */
char *syntax_call(const struct source *source, uint32_t offset);

/* A function's gist is a call that it always makes, unless something before that throws. */
enum gist { GIST_TELLING, GIST_FIRST };

/* The argument as it is written. */
char *syntax_argument(const struct source *source, uint32_t offset, int argument);
/* The name, or else the gist, of a callback that the call passes. -1 is the last argument. */
char *syntax_callback(const struct source *source, uint32_t offset, int argument, enum gist gist);
/* Likewise, but only if it has a name. */
char *syntax_named_callback(const struct source *source, uint32_t offset, int argument);

/* `log(3)`, for the function that starts at the offset. */
char *syntax_gist(const struct source *source, uint32_t offset, enum gist gist);

/* Finds the start of the innermost arrow or `function` whose body holds the offset. */
bool syntax_enclosing_function(const struct source *source, uint32_t offset, uint32_t *start);

/* Whether the name stands beside the start of a function, as in `f = () =>` or `function f`. */
bool syntax_function_is_named(const struct source *source, uint32_t start, const char *name);

/* V8 guesses a name such as `a.b` for the function at a position from the words round it. Whether
 * the source shows that the function was never given that name. */
bool syntax_belies_name(const struct source *source, uint32_t line, uint32_t column,
                        const char *name);

bool syntax_is_word(const struct source *source, uint32_t offset, const char *word);

#endif
