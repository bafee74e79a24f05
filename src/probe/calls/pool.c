/* Sees jobs go into the thread pool and come out, and keeps the pool from gaining on a loop that
 * the probe has slowed. A pool thread locks the loop's mutex to hand a job in; it is held there
 * until the program's clock has moved as far as the job really took. */
#include "probe/calls/pool.h"

#include "probe/loop/gate.h"
#include "probe/loop/libuv_queues.h"
#include "probe/loop/pool_jobs.h"
#include "probe/loop/recorder.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"
#include "probe/process/interpose.h"

#include <glib.h>
#include <pthread.h>
#include <unistd.h>

enum { LONGEST_NAP_NS = 50 * NS_PER_MS, USUAL_THREADS = 4, MOST_THREADS = 1024 };

/* When this thread last went to work, on both clocks. */
static _Thread_local struct {
  int64_t started_real, started_program;
  bool follows_another;
} thread;

void pool_note_use(void) {
  if (watch->has_told_of_pool)
    return;
  watch->has_told_of_pool = true;
  const char *size = getenv("UV_THREADPOOL_SIZE");
  unsigned threads = size ? (unsigned)strtol(size, NULL, 10) : USUAL_THREADS;
  record(&(struct event){.type = EVENT_POOL, .pool = {CLAMP(threads, 1, MOST_THREADS)}});
}

static void note_start_of_job(bool follows_another) {
  thread.follows_another = follows_another;
  thread.started_real = clock_real(CLOCK_MONOTONIC);
  thread.started_program = clock_now();
}

static void wait_for_program_clock(void) {
  int64_t finish = thread.started_program + clock_real(CLOCK_MONOTONIC) - thread.started_real;
  int64_t nap = 0;
  for (int64_t left; (left = finish - clock_now()) > 0 && !clock_is_restrained();) {
    /* A held program may stay paused for an hour; do not spin meanwhile. */
    nap = clock_is_paused() ? MAX(left, nap + nap / 4) : left;
    nap = MIN(nap, LONGEST_NAP_NS);
    nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
  }
}

EXPORTED int pthread_cond_wait(pthread_cond_t *restrict condition,
                               pthread_mutex_t *restrict mutex) {
  int status = REAL(pthread_cond_wait)(condition, mutex);
  note_start_of_job(false);
  return status;
}

static const struct watch *owner_of(const pthread_mutex_t *mutex) {
  const struct watch *owner = process.first_watch;
  while (owner && mutex != &owner->uv->wq_mutex)
    owner = owner->next;
  return owner;
}

EXPORTED int pthread_mutex_lock(pthread_mutex_t *mutex) {
  const struct watch *owner = owner_of(mutex);
  if (!owner || !process.is_active)
    return REAL(pthread_mutex_lock)(mutex);

  if (owner != watch) {
    if (owner == process.first_watch)
      wait_for_program_clock();
    return REAL(pthread_mutex_lock)(mutex);
  }

  bool entered = gate_enter_and_catch_up();
  int status = REAL(pthread_mutex_lock)(mutex);
  if (entered) {
    libuv_queues_scan_pool_before_taking();
    gate_leave();
  }
  return status;
}

static void hand_in(const struct watch *owner) {
  pool_jobs_note_finished(
      owner, (struct job_times){thread.started_program, clock_now(), thread.follows_another});
  note_start_of_job(true); /* unless it has to wait for one */
}

EXPORTED int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  const struct watch *owner = owner_of(mutex);
  if (owner && owner != watch && process.is_active)
    hand_in(owner);
  else if (thread.started_real == 0 && process.is_active)
    note_start_of_job(false); /* a new thread may find its first job there, and not wait */
  bool may_submit = !owner && gate_can_enter() && watch->adapter->work_submitted;
  uv_req_t *work = may_submit ? pool_jobs_newest_work(mutex) : NULL;
  int status = REAL(pthread_mutex_unlock)(mutex);
  if (work && gate_enter()) {
    watch->adapter->work_submitted(work);
    gate_leave();
  }
  return status;
}
