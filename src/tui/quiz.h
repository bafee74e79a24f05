/* Asks what runs next, and keeps the score. */
#ifndef TUI_QUIZ_H
#define TUI_QUIZ_H

#include "model/state.h"

struct quiz {
  bool is_on;
  unsigned right, asked;
  uint32_t scored_until; /* a question that is asked again does not count */
  char *verdict;         /* on the latest answer, until the cursor moves on */
};

/* What to show at this moment, or NULL if the next step is not known yet. The caller frees it. */
char *quiz_text(const struct quiz *quiz, struct lens lens);

/* `choice` counts from 1. Returns false if it is not on offer. */
bool quiz_answer(struct quiz *quiz, struct lens lens, unsigned choice, const char *onward_key);

#endif
