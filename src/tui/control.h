/* The viewer without its terminal: keys and time go in. */
#ifndef TUI_CONTROL_H
#define TUI_CONTROL_H

#include "tui/viewer.h"

/* Takes the target over, whether or not it succeeds. With none it starts at the list of lessons. */
bool control_start(struct viewer *viewer, struct target *target, GError **error);
/* Returns the directory of copies if it holds work; see scratch_finish. */
char *control_finish(struct viewer *viewer);

void control_key(struct viewer *viewer, const struct key *key);

/* Brings an open run up to `now`. */
void control_catch_up(struct viewer *viewer);

#endif
