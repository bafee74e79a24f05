#include "probe/node/job_queue.h"

#include <glib.h>

/* The start of v8::internal::MicrotaskQueue, whose fields V8's generated code uses by offset. */
struct microtask_queue {
  void *vtable;
  intptr_t size, capacity, start;
  void *ring;
  intptr_t finished;
};

static const volatile struct microtask_queue *queue;
static GQueue jobs = G_QUEUE_INIT;
static intptr_t announced, begun;
static uint32_t running_id;

static void do_nothing(void *unused) {
  (void)unused;
}

bool job_queue_start(void) {
  queue = v8.microtask_queue(v8.current_context(v8.isolate));
  if (!queue || queue->size != 0 || v8.is_running_microtasks(v8.isolate))
    return false;
  intptr_t finished = queue->finished;
  v8.enqueue_microtask(v8.isolate, do_nothing, NULL);
  bool counts_joining = queue->size == 1;
  v8.run_microtasks(v8.isolate);
  announced = begun = queue->finished;
  return counts_joining && queue->size == 0 && queue->finished == finished + 1;
}

/* The job that is running has left the queue and is not yet counted as finished. */
static intptr_t count_started(void) {
  return queue->finished + v8.is_running_microtasks(v8.isolate);
}

uint32_t job_queue_unannounced(void) {
  intptr_t joined = count_started() + queue->size;
  return (uint32_t)MAX(joined - announced, 0);
}

void job_queue_add(struct job job) {
  g_queue_push_tail(&jobs, g_memdup2(&job, sizeof job));
  announced++;
}

static GList *find_job(uint32_t promise) {
  for (GList *link = jobs.head; link; link = link->next) {
    const struct job *job = link->data;
    if (job->promise == promise && job->step.kind != KIND_MICROTASK)
      return link;
  }
  return NULL;
}

/* Jobs that joined together, some known and some not, were listed in a guessed order. */
static struct job *take_job(uint32_t promise) {
  const struct job *head = g_queue_peek_head(&jobs);
  GList *link = NULL;
  if (promise != 0 && head->promise != 0) {
    link = find_job(promise);
    link = link ? link : find_job(0);
  }
  link = link ? link : jobs.head;
  struct job *job = link->data;
  g_queue_delete_link(&jobs, link);
  return job;
}

void job_queue_end_job(void) {
  if (running_id != 0 && running_id == steps_running()->id)
    steps_end(END_RETURNED);
  running_id = 0;
}

void job_queue_follow(uint32_t promise) {
  for (intptr_t started = count_started(); begun < started && jobs.head;) {
    g_autofree struct job *job = take_job(++begun == started ? promise : 0);
    steps_begin(job->step);
    running_id = job->step.id;
  }
  if (queue->finished >= begun)
    job_queue_end_job();
}
