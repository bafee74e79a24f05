/* Handles that show where the phases begin, and never keep the loop alive or shorten a poll. */
#ifndef PROBE_LOOP_MARKERS_H
#define PROBE_LOOP_MARKERS_H

#include "trace/event.h"

void markers_start(void);

/* A callback has ended and may have queued things: puts the markers back in front of them. */
void markers_place(void);

/* From within the probe: the loop has come to this phase. */
void markers_pass(enum phase phase);

/* The loop has returned for good. */
void markers_withdraw(void);

#endif
