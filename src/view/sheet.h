/* Source code with no run: for a preview, a question, or a compiler's errors. */
#ifndef VIEW_SHEET_H
#define VIEW_SHEET_H

#include "source/source.h"
#include "view/grid.h"

struct sheet {
  const struct source *source;
  const GArray *errors; /* struct remark, each drawn under its line; or NULL */
};

/* What it takes to cut nothing, without a frame; but only so much of a long source is measured. */
int sheet_width(const struct sheet *sheet);
int sheet_height(const struct sheet *sheet, int width);

/* Leaves out `*skipped` lines, which it keeps within bounds. Returns how many more lie below. */
int sheet_draw(struct grid *grid, const struct sheet *sheet, struct rectangle area, int *skipped);
/* The same, in a frame. */
void sheet_draw_framed(struct grid *grid, const struct sheet *sheet, struct rectangle area,
                       int *skipped);

#endif
