/* Splits JavaScript, TypeScript or C into tokens: enough to colour it and to name its callbacks.
 * It never fails, as the source may be the very one that has the syntax error. */
#ifndef SOURCE_LEXER_H
#define SOURCE_LEXER_H

#include "source/source.h"

/* They are made on first use. */
const struct tokens *lexer_tokens(const struct source *source);

#endif
