/* The margins of a screen that shows no run: a title row, some words, and the keys. */
#ifndef VIEW_CARD_H
#define VIEW_CARD_H

#include "view/grid.h"

struct card {
  const char *title, *aside; /* at the two ends of the top row */
  const char *words;         /* or NULL */
  const char *keys;
  const char *status; /* in place of the keys; or NULL */
};

/* Of a card whose contents want so many columns. */
int card_width(int wanted, int width);
/* Where its contents go. What is not needed of a large screen is margin. */
struct rectangle card_body(int width, int height, int wanted_width, int wanted_height,
                           bool has_words);
void card_draw(struct grid *grid, const struct card *card, struct rectangle body);

#endif
