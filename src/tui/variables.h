/* The actions that choose a variable, and go to where it changes. */
#ifndef TUI_VARIABLES_H
#define TUI_VARIABLES_H

#include "tui/viewer.h"

void variables_toggle_list(struct viewer *viewer);
/* These move the choice in that list, and scroll any other overlay. */
void variables_down(struct viewer *viewer);
void variables_up(struct viewer *viewer);

void variables_next_change(struct viewer *viewer);
void variables_previous_change(struct viewer *viewer);

#endif
