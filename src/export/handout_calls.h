/* A handout's table of the call stack. */
#ifndef EXPORT_HANDOUT_CALLS_H
#define EXPORT_HANDOUT_CALLS_H

#include "export/export.h"

/* It writes one only where the stack is the subject: for a script that schedules nothing, or in the
 * basic view if one of the program's functions calls another. */
void handout_calls_write(struct document *handout, struct lens lens, bool is_blank);

#endif
