/* Mirrors V8's microtask queue. V8 announces no job, but it counts them: the counts tell exactly
 * when one joins and when one runs, and promises.c tells which it is. */
#ifndef PROBE_NODE_JOB_QUEUE_H
#define PROBE_NODE_JOB_QUEUE_H

#include "probe/node/steps.h"

struct job {
  struct step step;
  uint32_t promise; /* the one for which V8 will call its `before` hook; 0 if unknown */
};

/* Runs the jobs that the preload has left. False if this V8 does not keep its counts where they are
 * expected. */
bool job_queue_start(int preloads_jobs);

/* How many jobs have joined V8's queue that have not been added here. */
uint32_t job_queue_unannounced(void);
void job_queue_add(struct job job);

/* Begins and ends steps as V8 has done. If `promise` is not 0, its job is the one just starting. */
void job_queue_follow(uint32_t promise);

/* Ends the running step if it is a job of this queue. */
void job_queue_end_job(void);

#endif
