/* Narrows the run to one request or callback, and all that it led to. */
#ifndef TUI_NARROWING_H
#define TUI_NARROWING_H

#include "tui/viewer.h"

/* From the whole run to the present request, if there is one; to the present callback; and back. */
void narrowing_next(struct viewer *viewer);

void narrowing_catch_up(struct viewer *viewer);
void narrowing_forget(struct viewer *viewer);

#endif
