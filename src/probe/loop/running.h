/* The beginning and the end of a step, with all that they mean for the loop. */
#ifndef PROBE_LOOP_RUNNING_H
#define PROBE_LOOP_RUNNING_H

#include "probe/loop/recorder.h"

void running_begin(uint32_t id, enum queue queue, bool is_users);
/* Does nothing between steps, or if the step is known to be the user's already. */
void running_claim(uint32_t site, enum entry entry);
/* Does nothing between steps. */
void running_end(enum end_reason reason);

#endif
