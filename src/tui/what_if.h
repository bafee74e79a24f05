/* Shows what an edit of the source has changed. */
#ifndef TUI_WHAT_IF_H
#define TUI_WHAT_IF_H

#include "tui/viewer.h"

/* The run that is open is about to give way to this one, of the same program. */
void what_if_compare(struct viewer *viewer, const struct loop *next);
void what_if_forget(struct viewer *viewer);

void what_if_toggle(struct viewer *viewer);
void what_if_go_to_difference(struct viewer *viewer);

#endif
