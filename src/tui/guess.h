/* A person's guess at the order of a run's output. */
#ifndef TUI_GUESS_H
#define TUI_GUESS_H

#include "model/order.h"

struct print {
  char *text; /* on one line */
  uint32_t moment;
};

/* All zeros: none is being made. */
struct guess {
  bool is_open, is_posed;
  bool has_more; /* the run prints more than is asked about */
  int count;
  struct print prints[ORDER_MOST_PRINTS]; /* by text, which gives nothing away */
  int placed[ORDER_MOST_PRINTS], placed_count;
  int selected, skipped_lines;
  char *praise; /* once it has been found right */
};

void guess_clear(struct guess *guess);

/* Takes what the run has printed so far. */
void guess_collect(struct guess *guess, const struct loop *loop);

bool guess_is_placed(const struct guess *guess, int index);
void guess_place(struct guess *guess, int index);
void guess_take_back(struct guess *guess);
/* To the next that has no place, for a direction of -1 or 1. */
void guess_select(struct guess *guess, int direction);

/* All must have been placed. Returns the verdict, which the caller frees, and sets `mistake` to the
 * moment that shows the first, or to 0. */
char *guess_judge(const struct guess *guess, struct lens lens, uint32_t *mistake);

#endif
