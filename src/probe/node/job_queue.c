#include "probe/node/job_queue.h"

#include <glib.h>

#include <string.h>

/* The start of v8::internal::MicrotaskQueue, whose fields V8's generated code uses by offset. */
struct microtask_queue {
  void *vtable;
  intptr_t size, capacity, start;
  void *ring;
  intptr_t finished;
};

enum { FEWEST_TO_DISCARD = 64 };

struct job_queue {
  const volatile struct microtask_queue *in_v8;
  GArray *jobs;
  guint head; /* those before it have been taken */
  intptr_t announced, begun;
  uint32_t running_id;
};

static void do_nothing(void *unused) {
  (void)unused;
}

bool job_queue_start(int preloads_jobs) {
  const volatile struct microtask_queue *queue = v8.microtask_queue(js_context());
  if (!queue || queue->size != preloads_jobs || v8.is_running_microtasks(isolate->in_v8))
    return false;
  intptr_t finished = queue->finished;
  v8.enqueue_microtask(isolate->in_v8, do_nothing, NULL);
  bool counts_joining = queue->size == preloads_jobs + 1;
  v8.run_microtasks(isolate->in_v8);
  isolate->job_queue = g_new(struct job_queue, 1);
  *isolate->job_queue = (struct job_queue){.in_v8 = queue,
                                           .jobs = g_array_new(false, false, sizeof(struct job)),
                                           .announced = queue->finished,
                                           .begun = queue->finished};
  return counts_joining && queue->size == 0 && queue->finished == finished + preloads_jobs + 1;
}

/* The job that is running has left the queue and is not yet counted as finished. */
static intptr_t count_started(void) {
  return isolate->job_queue->in_v8->finished + v8.is_running_microtasks(isolate->in_v8);
}

uint32_t job_queue_unannounced(void) {
  intptr_t joined = count_started() + isolate->job_queue->in_v8->size;
  return (uint32_t)MAX(joined - isolate->job_queue->announced, 0);
}

void job_queue_add(struct job job) {
  g_array_append_val(isolate->job_queue->jobs, job);
  isolate->job_queue->announced++;
}

static struct job *find_job(uint32_t promise) {
  const struct job_queue *queue = isolate->job_queue;
  for (guint i = queue->head; i < queue->jobs->len; i++) {
    struct job *job = &g_array_index(queue->jobs, struct job, i);
    if (job->promise == promise && job->step.kind != KIND_MICROTASK)
      return job;
  }
  return NULL;
}

/* Jobs that joined together, some known and some not, were listed in a guessed order. */
static struct step take_job(uint32_t promise) {
  struct job_queue *queue = isolate->job_queue;
  struct job *head = &g_array_index(queue->jobs, struct job, queue->head);
  struct job *job = head;
  if (promise != 0 && head->promise != 0) {
    job = find_job(promise);
    job = job ? job : find_job(0);
    job = job ? job : head;
  }
  struct step step = job->step;
  if (job > head)
    memmove(head + 1, head, (size_t)(job - head) * sizeof *job);
  if (++queue->head >= FEWEST_TO_DISCARD && queue->head >= queue->jobs->len / 2) {
    g_array_remove_range(queue->jobs, 0, queue->head);
    queue->head = 0;
  }
  return step;
}

void job_queue_end_job(void) {
  struct job_queue *queue = isolate->job_queue;
  if (queue->running_id != 0 && queue->running_id == steps_running()->id)
    steps_end(END_RETURNED);
  queue->running_id = 0;
}

void job_queue_follow(uint32_t promise) {
  struct job_queue *queue = isolate->job_queue;
  for (intptr_t started = count_started();
       queue->begun < started && queue->head < queue->jobs->len;) {
    struct step step = take_job(++queue->begun == started ? promise : 0);
    steps_begin(step);
    queue->running_id = step.id;
  }
  if (queue->in_v8->finished >= queue->begun)
    job_queue_end_job();
}
