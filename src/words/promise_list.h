/* The promises at one moment, each with what waits on it. */
#ifndef WORDS_PROMISE_LIST_H
#define WORDS_PROMISE_LIST_H

#include "model/state.h"

/* The caller frees it. */
char *promise_list_text(struct lens lens);

#endif
