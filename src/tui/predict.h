/* The quiz that shows only the code, and has a person put its output in order. */
#ifndef TUI_PREDICT_H
#define TUI_PREDICT_H

#include "tui/viewer.h"

void predict_open(struct viewer *viewer);

/* These are for while `viewer->guess` is open. */
void predict_key(struct viewer *viewer, const struct key *key, const struct action *action);
/* NULL if it has closed, for want of anything to ask. */
struct grid *predict_draw(struct viewer *viewer);

#endif
