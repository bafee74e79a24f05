/* The actions, and the mouse, that change how a moment is shown. */
#ifndef TUI_DISPLAY_H
#define TUI_DISPLAY_H

#include "tui/viewer.h"

void display_next_level(struct viewer *viewer);
void display_toggle_internals(struct viewer *viewer);
void display_toggle_motion(struct viewer *viewer);
void display_next_panel(struct viewer *viewer);
void display_toggle_enlarged(struct viewer *viewer);
void display_scroll_down(struct viewer *viewer);
void display_scroll_up(struct viewer *viewer);
void display_why(struct viewer *viewer);
void display_alive(struct viewer *viewer);
void display_promises(struct viewer *viewer);
void display_toggle_timeline(struct viewer *viewer);
void display_zoom_in(struct viewer *viewer);
void display_zoom_out(struct viewer *viewer);

void display_toggle_overlay(struct viewer *viewer, const struct overlay *overlay);
void display_use_mouse(struct viewer *viewer, const struct key *key);

#endif
