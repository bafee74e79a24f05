/* (state, settings, size, animation time) → a grid of cells. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "view/grid.h"
#include "view/settings.h"

struct grid *view_draw(struct lens lens, struct view *view, int width, int height);

/* Where a click on that cell of the same grid leads, or 0. */
uint32_t view_moment_at(struct lens lens, const struct view *view, int width, int height, int x,
                        int y);

#endif
