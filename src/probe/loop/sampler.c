#include "probe/loop/sampler.h"

#include "probe/loop/recorder.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"

#include <pthread.h>

enum {
  FIRST_SAMPLE_NS = 20 * NS_PER_MS,
  SAMPLES_PER_AGE = 20, /* so an endless loop costs few */
  SHORTEST_INTERVAL_NS = 5 * NS_PER_MS,
  LONGEST_INTERVAL_NS = 250 * NS_PER_MS,
  PROMPT_ANSWER_NS = 2 * NS_PER_MS,
  RECOUNT_NS = 100 * NS_PER_US, /* a system call for each step would cost too much */
};

/* Times are on the program's clock, and 0 stands for none. */
struct sampler {
  void (*interrupt)(void *data);
  void *data;
  const struct watch *watch;
  struct clock *clock;
  _Atomic int64_t begun_at, asked_at;
  clockid_t work_clock; /* the loop's thread's processor time */
  _Atomic int64_t work_when_asked;
  long sleeps;
  int64_t counted_at;
  atomic_bool is_parked;
  GMutex lock;
  GCond changed;
  bool is_stopped;
};

/* Returns how long to sleep, or 0 for until the next step. */
static int64_t look(struct sampler *sampler, int64_t now, bool was_idle) {
  int64_t begun_at = sampler->begun_at;
  int64_t age = begun_at ? now - begun_at : 0;
  if (age < FIRST_SAMPLE_NS)
    return !begun_at && was_idle ? 0 : MAX(FIRST_SAMPLE_NS - age, SHORTEST_INTERVAL_NS);
  if (sampler->asked_at) {
    /* A step that never returns from a native call is still seen to last. */
    record_for(sampler->watch, &(struct event){.type = EVENT_DOUBT});
  } else {
    sampler->work_when_asked = clock_real(sampler->work_clock);
    sampler->asked_at = now;
    sampler->interrupt(sampler->data);
  }
  return CLAMP(age / SAMPLES_PER_AGE, SHORTEST_INTERVAL_NS, LONGEST_INTERVAL_NS);
}

static void park(struct sampler *sampler) {
  sampler->is_parked = true;
  if (!sampler->begun_at)
    g_cond_wait(&sampler->changed, &sampler->lock);
  sampler->is_parked = false;
}

static void *keep_looking(void *data) {
  struct sampler *sampler = data;
  clock_borrow(sampler->clock);
  g_mutex_lock(&sampler->lock);
  for (int64_t interval = 0, last = 0; !sampler->is_stopped;) {
    int64_t now = clock_now();
    bool is_held = interval && now - last < NS_PER_US;
    interval = is_held ? MIN(2 * interval, LONGEST_INTERVAL_NS)
                       : look(sampler, now, interval == FIRST_SAMPLE_NS);
    last = now;
    if (interval)
      g_cond_wait_until(&sampler->changed, &sampler->lock,
                        g_get_monotonic_time() + interval / NS_PER_US);
    else
      park(sampler);
  }
  g_mutex_unlock(&sampler->lock);
  return NULL;
}

void sampler_start(void (*interrupt)(void *data), void *data) {
  watch->sampler = g_new(struct sampler, 1);
  *watch->sampler =
      (struct sampler){.interrupt = interrupt, .data = data, .watch = watch, .clock = clock_lend()};
  pthread_getcpuclockid(pthread_self(), &watch->sampler->work_clock);
  sigset_t all;
  sigset_t mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &mask);
  pthread_t thread;
  /* If no thread is left, the program goes on without samples. */
  if (pthread_create(&thread, NULL, keep_looking, watch->sampler) == 0)
    pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static void wake(struct sampler *sampler, bool stops) {
  g_mutex_lock(&sampler->lock);
  sampler->is_stopped = sampler->is_stopped || stops;
  sampler->is_parked = false;
  g_cond_signal(&sampler->changed);
  g_mutex_unlock(&sampler->lock);
}

void sampler_stop(void) {
  wake(watch->sampler, true);
}

static bool has_slept(struct sampler *sampler, int64_t now) {
  long before = sampler->sleeps;
  sampler->sleeps = clock_count_sleeps();
  sampler->counted_at = now;
  return sampler->sleeps != before;
}

void sampler_note_begin(void) {
  struct sampler *sampler = watch->sampler;
  if (!sampler)
    return;
  int64_t now = clock_now();
  sampler->begun_at = now;
  if (now - sampler->counted_at > RECOUNT_NS)
    has_slept(sampler, now);
  if (sampler->is_parked)
    wake(sampler, false);
}

void sampler_note_end(void) {
  if (watch->sampler)
    atomic_store_explicit(&watch->sampler->begun_at, 0, memory_order_relaxed);
}

/* A native call works or sleeps. A thread that did neither was only waiting for a processor. */
enum answer sampler_answer(void) {
  struct sampler *sampler = watch->sampler;
  int64_t work = clock_real(sampler->work_clock) - sampler->work_when_asked;
  int64_t asked_at = atomic_exchange(&sampler->asked_at, 0);
  if (!sampler->begun_at || asked_at < sampler->begun_at)
    return ANSWER_STALE;
  int64_t now = clock_now();
  bool was_occupied = has_slept(sampler, now) || work > PROMPT_ANSWER_NS;
  return was_occupied && now - asked_at > PROMPT_ANSWER_NS ? ANSWER_LATE : ANSWER_PROMPT;
}
