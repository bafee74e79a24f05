/* Asks which callback runs next, wherever there is a choice, and keeps the score. */
#ifndef TUI_QUIZ_H
#define TUI_QUIZ_H

#include "tui/viewer.h"

void quiz_toggle(struct viewer *viewer);

/* Returns true if it has used the key. */
bool quiz_key(struct viewer *viewer, const struct key *key, const struct action *action);

/* Takes the cursor towards the next question, if it is on its way there. */
void quiz_catch_up(struct viewer *viewer);

/* The question or the final score; otherwise NULL. The caller frees it. */
char *quiz_text(const struct quiz *quiz, struct lens lens);

#endif
