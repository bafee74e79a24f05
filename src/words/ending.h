/* The closing sentence. The caller frees it. */
#ifndef WORDS_ENDING_H
#define WORDS_ENDING_H

#include "model/state.h"

/* How the run ended, or why it was cut; and what was left undone. */
char *ending_tell(const struct loop *loop);

/* The first loop's, after a line for each other loop that has ended badly. */
char *ending_of_run(const struct loop *first);

/* Whether the program ended by itself with an await waiting, or a signal's listener ready. */
bool ending_is_untimely(const struct loop *loop);

#endif
