/* The list of findings. */
#ifndef TUI_NOTABLE_H
#define TUI_NOTABLE_H

#include "tui/viewer.h"

void notable_toggle_list(struct viewer *viewer);
/* Returns true if the list is open, and has used the key. */
bool notable_key(struct viewer *viewer, const struct key *key, const struct action *action);

/* Keeps the list, and the hint at the end of a run, up with the events. */
void notable_catch_up(struct viewer *viewer);
void notable_forget(struct viewer *viewer);

#endif
