/* Reads the variables that the user's frames can see, and records those that have changed. */
#ifndef PROBE_NODE_VARIABLES_H
#define PROBE_NODE_VARIABLES_H

#include "probe/node/sightings.h"

void variables_start(void);

/* `frames` are the innermost of the user's, from the top down. With none, it is recorded that
 * nothing could be taken. */
void variables_read(const struct frame_to_read *frames, int count);

/* The frame that was on top has gone on without a line step. This looks again at what it could
 * see and has outlived it, so that a change is put down to it and not to whoever looks next. */
void variables_look_back(void);
/* From here on a change is nobody's that is known. */
void variables_look_away(void);

#endif
