/* Works out from V8's promise hook which reactions wait, and which jobs join the promise queue. */
#ifndef PROBE_NODE_PROMISES_H
#define PROBE_NODE_PROMISES_H

#include "probe/loop/recorder.h"
#include "probe/node/steps.h"

void promises_start(void);
void promises_catch_up(void);
void promises_follow_steps(void);

/* queueMicrotask is about to queue a job. */
void promises_expect_microtask(struct step step, struct schedule schedule);

#endif
