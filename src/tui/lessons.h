/* Opens what is chosen from the list of lessons, and follows a person through it. */
#ifndef TUI_LESSONS_H
#define TUI_LESSONS_H

#include "tui/viewer.h"

void lessons_show_list(struct viewer *viewer);
void lessons_next(struct viewer *viewer);

/* Takes the view that a new run's lesson asks for, and notes when the lesson is finished. */
void lessons_catch_up(struct viewer *viewer);

/* A key that is pressed while the list is shown. */
void lessons_key(struct viewer *viewer, const struct key *key);

#endif
