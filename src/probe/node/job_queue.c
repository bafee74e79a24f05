#include "probe/node/job_queue.h"

#include <glib.h>

/* The start of v8::internal::MicrotaskQueue, whose fields V8's generated code uses by offset. */
struct microtask_queue {
  void *vtable;
  intptr_t size, capacity, start;
  void *ring;
  intptr_t finished;
};

struct job_queue {
  const volatile struct microtask_queue *in_v8;
  GQueue jobs;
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
  *isolate->job_queue =
      (struct job_queue){.in_v8 = queue, .announced = queue->finished, .begun = queue->finished};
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
  g_queue_push_tail(&isolate->job_queue->jobs, g_memdup2(&job, sizeof job));
  isolate->job_queue->announced++;
}

static GList *find_job(uint32_t promise) {
  for (GList *link = isolate->job_queue->jobs.head; link; link = link->next) {
    const struct job *job = link->data;
    if (job->promise == promise && job->step.kind != KIND_MICROTASK)
      return link;
  }
  return NULL;
}

/* Jobs that joined together, some known and some not, were listed in a guessed order. */
static struct job *take_job(uint32_t promise) {
  struct job_queue *queue = isolate->job_queue;
  const struct job *head = g_queue_peek_head(&queue->jobs);
  GList *link = NULL;
  if (promise != 0 && head->promise != 0) {
    link = find_job(promise);
    link = link ? link : find_job(0);
  }
  link = link ? link : queue->jobs.head;
  struct job *job = link->data;
  g_queue_delete_link(&queue->jobs, link);
  return job;
}

void job_queue_end_job(void) {
  struct job_queue *queue = isolate->job_queue;
  if (queue->running_id != 0 && queue->running_id == steps_running()->id)
    steps_end(END_RETURNED);
  queue->running_id = 0;
}

void job_queue_follow(uint32_t promise) {
  struct job_queue *queue = isolate->job_queue;
  for (intptr_t started = count_started(); queue->begun < started && queue->jobs.head;) {
    g_autofree struct job *job = take_job(++queue->begun == started ? promise : 0);
    steps_begin(job->step);
    queue->running_id = job->step.id;
  }
  if (queue->in_v8->finished >= queue->begun)
    job_queue_end_job();
}
