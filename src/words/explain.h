/* Says in plain words what happened, and which rule was at work. The caller frees each text. */
#ifndef WORDS_EXPLAIN_H
#define WORDS_EXPLAIN_H

#include "model/state.h"

/* The sentence for the lens's moment. */
char *explain_moment(struct lens lens);
/* The same, for where no panel has the output: what is printed is quoted whole. */
char *explain_moment_in_full(struct lens lens);

#endif
