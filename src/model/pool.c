#include "model/pool.h"

#include "model/queues.h"

enum { MOST_JOBS_COUNTED = 200 };

const struct pool_job *pool_job_of(const struct loop *loop, uint32_t id) {
  uint32_t job = loop_occurrence(loop, id)->job;
  return job ? loop_pool_job(loop, job) : NULL;
}

static uint32_t count_jobs_before(struct lens lens, uint32_t id) {
  lens.internals = true;
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUE_SET(QUEUE_POLL), MOST_JOBS_COUNTED);
  uint32_t count = 0;
  for (uint32_t i = 0; i < waiting.ids->len && listing_id(&waiting, i) != id; i++)
    count += loop_kind(lens.loop, listing_id(&waiting, i)) == KIND_POOL;
  return count;
}

uint32_t pool_count_jobs(struct lens lens) {
  return count_jobs_before(lens, 0);
}

enum pool_stage pool_stage_of(struct lens lens, uint32_t id) {
  const struct pool_job *job = pool_job_of(lens.loop, id);
  if (state_has_joined(lens, id))
    return POOL_THROUGH;
  /* Its times come only when it is over. Until then, the pool is known to take jobs in order. */
  bool is_queued =
      job ? job->had_to_queue && (int64_t)loop_time(lens.loop, lens.at) < job->started_us
          : lens.loop->pool_threads && count_jobs_before(lens, id) >= lens.loop->pool_threads;
  return is_queued ? POOL_QUEUED : POOL_WORKS;
}

GArray *pool_holders(const struct loop *loop, const struct pool_job *job) {
  GArray *holders = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t i = 1; i < loop->jobs->len; i++) {
    const struct pool_job *other = loop_pool_job(loop, i);
    if (other->started_us < job->started_us && other->ended_us > job->submitted_us)
      g_array_append_val(holders, other->id);
  }
  return holders;
}
