/* The variables at one moment, in words. The caller frees each text. */
#ifndef WORDS_VARIABLE_LIST_H
#define WORDS_VARIABLE_LIST_H

#include "model/scope.h"

/* Where the stack is whose variables are shown: here or, at the end of a step, where its callback
 * was last seen. */
struct lens variable_list_lens(struct lens lens);

/* `70`, `100 → 70` if it has only just changed, or `not initialized`. */
char *variable_list_value(struct lens lens, uint32_t variable, bool *has_just_changed);

/* `withdraw(30), line 8, changed balance from 100 to 70.` */
char *variable_list_change(struct lens lens, uint32_t variable, const struct change *change);

/* All of them, with the chosen one opened. */
char *variable_list_text(struct lens lens, uint32_t chosen);

/* The one before or after `chosen` in that list, for a direction of -1 or 1; or the first, if it is
 * not there. */
uint32_t variable_list_choose(struct lens lens, uint32_t chosen, int direction);

#endif
