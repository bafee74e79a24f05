#include "view/card.h"

#include "view/margins.h"

enum { AMPLE_WIDTH = 100, AMPLE_HEIGHT = 22, ROWS_OF_WORDS = 2 };

int card_width(int wanted, int width) {
  return MIN(MAX(wanted, AMPLE_WIDTH), width);
}

struct rectangle card_body(int width, int height, int wanted_width, int wanted_height,
                           bool has_words) {
  int rows = MAX(height - 2 - (has_words ? ROWS_OF_WORDS : 0), 0);
  struct rectangle body = {.width = card_width(wanted_width, width),
                           .height = MIN(MAX(wanted_height, AMPLE_HEIGHT), rows)};
  body.x = (width - body.width) / 2;
  body.y = 1 + (rows - body.height) / 2;
  return body;
}

void card_draw(struct grid *grid, const struct card *card, struct rectangle body) {
  struct rectangle row = {body.x + 1, body.y - 1, body.width - 2, 1};
  int used = grid_text_at_right(grid, row.x, row.y, row.width, ROLE_PLAIN, card->aside);
  grid_text(grid, row.x, row.y, row.width - used - 2, STYLE_BOLD, card->title);
  row.y = body.y + body.height;
  if (card->words) {
    grid_paragraph(grid, (struct rectangle){row.x, row.y, row.width, ROWS_OF_WORDS}, 0, STYLE_BOLD,
                   card->words);
    row.y += ROWS_OF_WORDS;
  }
  row.width = grid->width - row.x;
  if (card->status)
    grid_text(grid, row.x, row.y, row.width, STYLE_BOLD, card->status);
  else
    margins_draw_keys(grid, row, card->keys);
}
