/* Goes to the next step with some text in its label, or to where that text is printed. */
#ifndef TUI_SEARCH_H
#define TUI_SEARCH_H

#include "tui/viewer.h"

void search_ask(struct viewer *viewer);
/* A long search goes on from one frame to the next. */
void search_catch_up(struct viewer *viewer);

#endif
