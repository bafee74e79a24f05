/* The longer answers, several lines each. The caller frees them. */
#ifndef VIEW_REPORTS_H
#define VIEW_REPORTS_H

#include "model/state.h"

/* Who scheduled the present callback, when it became ready, and what ran ahead of it and why. */
char *report_why(struct lens lens);

/* What keeps the process alive, each with the line that created it. */
char *report_alive(struct lens lens);

/* The step on the stack, or else the latest that has run; 0 before the first. */
uint32_t report_present_step(struct lens lens);

#endif
