/* Which of the thread pool's jobs had a thread, and which had to queue. */
#ifndef MODEL_POOL_H
#define MODEL_POOL_H

#include "model/state.h"

/* The pool's work on it, or NULL until that is over. */
const struct pool_job *pool_job_of(const struct loop *loop, uint32_t id);

/* How many jobs the pool has at the lens's moment, the runtime's own among them, up to a limit. */
uint32_t pool_count_jobs(struct lens lens);

enum pool_stage { POOL_QUEUED, POOL_WORKS, POOL_THROUGH };
enum pool_stage pool_stage_of(struct lens lens, uint32_t id);

/* The occurrences whose jobs had a thread while this one queued. The caller frees the array. */
GArray *pool_holders(const struct loop *loop, const struct pool_job *job);

#endif
