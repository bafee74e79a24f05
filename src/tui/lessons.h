/* Opens what is chosen from the list of lessons. */
#ifndef TUI_LESSONS_H
#define TUI_LESSONS_H

#include "tui/viewer.h"

void lessons_show_list(struct viewer *viewer);
void lessons_next(struct viewer *viewer);

/* A key that is pressed while the list is shown. */
void lessons_key(struct viewer *viewer, const struct key *key);

#endif
