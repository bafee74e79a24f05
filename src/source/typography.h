/* The characters that a blog or a word processor puts in place of JavaScript's own. */
#ifndef SOURCE_TYPOGRAPHY_H
#define SOURCE_TYPOGRAPHY_H

#include "source/source.h"

/* What the first of them outside a string or comment is, such as "curly quotes", or NULL. */
const char *typography_find(const struct source *source, uint32_t *line);

/* A copy of the text with them put right. Strings and comments keep theirs. */
char *typography_straighten(const struct source *source);

#endif
