/* The longer answers, several lines each. The caller frees them. */
#ifndef WORDS_ANSWERS_H
#define WORDS_ANSWERS_H

#include "model/state.h"

/* Who scheduled the present callback, when it became ready, and what ran ahead of it and why. */
char *answer_why(struct lens lens);

/* Why what is printed at the lens's moment has to come before what is printed at `other`. */
char *answer_order(struct lens lens, uint32_t other);

#endif
