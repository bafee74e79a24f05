/* A screenful of cells. All drawing goes through it, so tests and casts need no terminal. */
#ifndef VIEW_GRID_H
#define VIEW_GRID_H

#include "view/style.h"

#include <glib.h>

struct cell {
  gunichar character; /* 0 in the right half of a wide one */
  gunichar mark;      /* combining, or 0 */
  unsigned style;
};

struct grid {
  int width, height;
  struct cell cells[];
};

struct rectangle {
  int x, y, width, height;
};

/* Blank. Free it with g_free. */
struct grid *grid_new(int width, int height);

static inline struct cell *grid_cell(const struct grid *grid, int x, int y) {
  return (struct cell *)&grid->cells[y * grid->width + x];
}

/* Draws one character, if it lies wholly on the grid, and returns its width. */
int grid_put(struct grid *grid, int x, int y, unsigned style, gunichar character);

/* Draws valid UTF-8, cut with an ellipsis at `room` columns. Returns the columns used. */
int grid_text(struct grid *grid, int x, int y, int room, unsigned style, const char *text);

/* Wraps the text into the area, leaving out its first `skip` lines. Returns how many lines it has.
 */
int grid_paragraph(struct grid *grid, struct rectangle area, int skip, unsigned style,
                   const char *text);

/* Clears the area, draws a frame round it, and returns what is inside. */
struct rectangle grid_box(struct grid *grid, struct rectangle area, const char *title,
                          bool highlighted);

void grid_append_cell(GString *text, const struct cell *cell);
/* Lines without their trailing spaces. */
char *grid_to_text(const struct grid *grid);

#endif
