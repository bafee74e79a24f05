/* Moves among a run's loops. */
#ifndef TUI_OTHER_LOOPS_H
#define TUI_OTHER_LOOPS_H

#include "tui/viewer.h"

void other_loops_next(struct viewer *viewer);
/* To the other end of the present message. */
void other_loops_follow_message(struct viewer *viewer);

/* To a moment of any loop. Within the present one, it can be retraced. */
void other_loops_go_to(struct viewer *viewer, const struct loop *loop, uint32_t moment);

/* Leaves a command's own for the first loop that runs the user's code. */
void other_loops_catch_up(struct viewer *viewer);
void other_loops_forget(struct viewer *viewer);

#endif
