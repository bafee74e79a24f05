/* Runs the program again with a nudge, so that a race goes the other way. */
#ifndef TUI_OTHER_SIDE_H
#define TUI_OTHER_SIDE_H

#include "tui/viewer.h"

void other_side_run(struct viewer *viewer);

#endif
