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

static inline bool rectangles_meet(struct rectangle a, struct rectangle b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static inline struct rectangle rectangle_row(struct rectangle area, int row) {
  return (struct rectangle){area.x, area.y + row, area.width, 1};
}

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

/* The same, against the right end of the room. */
int grid_text_at_right(struct grid *grid, int x, int y, int room, unsigned style, const char *text);

void grid_fill(struct grid *grid, struct rectangle area, unsigned style, gunichar character);

struct border {
  unsigned style, title_style;
  bool is_heavy;
};

#define PLAIN_BORDER ((struct border){ROLE_BORDER, STYLE_BOLD, false})

/* Clears the area, draws a frame round it, and returns what is inside. */
struct rectangle grid_box(struct grid *grid, struct rectangle area, const char *title,
                          struct border border);

/* A few words on a frame, at the right of that row. */
void grid_note(struct grid *grid, struct rectangle area, int row, const char *words);
/* On its foot, unless there are none. */
void grid_note_lines_below(struct grid *grid, struct rectangle area, int count);

void grid_append_cell(GString *text, const struct cell *cell);

#endif
