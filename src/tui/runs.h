/* Starts the run that the viewer shows, and starts it again. */
#ifndef TUI_RUNS_H
#define TUI_RUNS_H

#include "tui/viewer.h"

/* Takes the target over, whether or not it succeeds. */
bool runs_open(struct viewer *viewer, struct target *target, GError **error);
/* The same, for a copy of the present target, with which it is compared. */
bool runs_open_copy(struct viewer *viewer, struct target *copy, GError **error);
void runs_close(struct viewer *viewer);

/* Each says why not, if it returns false. */
bool runs_can_start_again(struct viewer *viewer);
bool runs_restart(struct viewer *viewer, enum nudge nudge, uint32_t timer);

void runs_again(struct viewer *viewer);
/* With jsdom's globals, or without them again. */
void runs_with_dom(struct viewer *viewer);

#endif
