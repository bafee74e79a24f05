/* One line of source, coloured, on as many rows as it takes. */
#ifndef VIEW_CODE_H
#define VIEW_CODE_H

#include "source/source.h"
#include "view/grid.h"

#define CODE_NO_POSITION UINT32_MAX

struct code_line {
  const struct source *source;
  uint32_t line;
  bool is_present;   /* it is on the bar */
  uint32_t position; /* the offset of a token to mark */
};

/* In columns, up to `most`. */
int code_width(const struct source *source, uint32_t line, int most);
/* From 1 to `most`. */
int code_rows(const struct source *source, uint32_t line, int width, int most);

/* Where it does not fit, the part with the position is drawn. Returns the columns that its last row
 * uses. */
int code_draw(struct grid *grid, const struct code_line *code, struct rectangle area);

#endif
