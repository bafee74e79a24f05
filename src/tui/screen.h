/* The viewer without its terminal: grids come out. */
#ifndef TUI_SCREEN_H
#define TUI_SCREEN_H

#include "tui/viewer.h"

/* Brings it up to `now`, and draws it. */
struct grid *screen_draw(struct viewer *viewer);

/* When it next has to be drawn if nothing happens, or INT64_MAX. */
int64_t screen_deadline(const struct viewer *viewer);

#endif
