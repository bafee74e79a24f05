/* (state, settings, size, animation time) → a grid of cells. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "view/grid.h"
#include "view/settings.h"

struct grid *view_draw(struct lens lens, struct view *view, int width, int height);

/* The title row, and the bottom row of keys or a message, for any screen. */
void view_draw_header(struct grid *grid, const char *left, const char *right);
void view_draw_footer(struct grid *grid, const char *text, bool is_message);

#endif
