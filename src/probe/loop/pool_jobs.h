/* What goes into libuv's thread pool, and when it was worked on. */
#ifndef PROBE_LOOP_POOL_JOBS_H
#define PROBE_LOOP_POOL_JOBS_H

#include <stdbool.h>
#include <uv.h>

struct watch;

/* On the program's clock. */
struct job_times {
  int64_t started, ended; /* the first is 0 if the thread was not seen to start */
  bool followed_another;
};

void pool_jobs_start(void);

/* NULL unless it is one of this loop's. */
uv_req_t *pool_jobs_request_of(struct uv__work *work);

/* The loop's thread holds this mutex. If that is the pool's, returns the work at the end of the
 * pool's queue, unless that is a request of another sort. */
uv_req_t *pool_jobs_newest_work(const void *mutex);

/* With the mutex of the owner's list of finished jobs held, after one was added to it. */
void pool_jobs_note_finished(const struct watch *owner, struct job_times times);
/* With the same held. All zeros if the job was cancelled. */
struct job_times pool_jobs_take_times(struct uv__work *work);

#endif
