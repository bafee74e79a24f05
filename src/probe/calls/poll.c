/* Interposes epoll, to see the loop fall asleep and wake, and to skip a wait for a timer. */
#include "probe/loop/gate.h"
#include "probe/loop/libuv_queues.h"
#include "probe/loop/markers.h"
#include "probe/loop/nudger.h"
#include "probe/loop/phases.h"
#include "probe/loop/recorder.h"
#include "probe/loop/uring.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"
#include "probe/process/interpose.h"

#include <glib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static void find_awaited_handle(uv_handle_t *handle, void *found) {
  if (handle->type != UV_TIMER && uv_is_active(handle) && uv_has_ref(handle))
    *(bool *)found = true;
}

/* The file says "running", or the number of the call that blocks it, or -1 for a page fault. V8's
 * locks nap when they are contended. */
static bool is_at_work(const char *thread) {
  g_autofree char *path = g_strdup_printf("/proc/self/task/%s/syscall", thread);
  g_autofree char *call = NULL;
  return g_file_get_contents(path, &call, NULL, NULL) &&
         (!g_ascii_isdigit(*call) || strtol(call, NULL, 10) == SYS_clock_nanosleep);
}

/* libuv knows nothing of V8's own threads, which compile WebAssembly, or of an addon's. */
static bool another_thread_is_at_work(void) {
  g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
  for (const char *name; threads && (name = g_dir_read_name(threads)) != NULL;)
    if (strtol(name, NULL, 10) != gettid() && is_at_work(name))
      return true;
  return false;
}

static long count_others_sleeps(void) {
  struct rusage all;
  struct rusage own;
  getrusage(RUSAGE_SELF, &all);
  getrusage(RUSAGE_THREAD, &own);
  return all.ru_nvcsw - own.ru_nvcsw;
}

/* One that has yet to be looked at may hand its work to one that has been, and fall asleep. */
static bool other_threads_rest(void) {
  long sleeps = count_others_sleeps();
  return !another_thread_is_at_work() && process.threads_with_timers == 0 &&
         count_others_sleeps() == sleeps;
}

static bool may_skip_wait(int timeout_ms) {
  if (!process.settings->skip_waits || !watch_is_alone() || timeout_ms <= 0 ||
      watch->uv->active_reqs.count > 0)
    return false;
  bool awaits_more_than_timers = false;
  uv_walk(watch->uv, find_awaited_handle, &awaits_more_than_timers);
  return !awaits_more_than_timers;
}

static int poll_and_count(int epoll, struct epoll_event *events, int capacity, int timeout_ms,
                          const sigset_t *signals) {
  process.threads_with_timers += timeout_ms > 0;
  int count = REAL(epoll_pwait)(epoll, events, capacity, timeout_ms, signals);
  process.threads_with_timers -= timeout_ms > 0;
  return count;
}

/* Sleeps a millisecond at a time until the other threads rest, and takes that off `*timeout_ms`.
 * Returns as epoll does. */
static int poll_until_alone(int epoll, struct epoll_event *events, int capacity, int *timeout_ms,
                            const sigset_t *signals) {
  int64_t due = clock_now() + (int64_t)*timeout_ms * NS_PER_MS;
  int count = 0;
  for (bool is_alone = false; !is_alone && count == 0 && *timeout_ms > 0;) {
    gate_enter();
    is_alone = other_threads_rest();
    gate_leave();
    count = REAL(epoll_pwait)(epoll, events, capacity, !is_alone, signals);
    *timeout_ms = (int)MAX((due - clock_now() + NS_PER_MS - 1) / NS_PER_MS, 0);
  }
  return count;
}

EXPORTED int epoll_pwait(int epoll, struct epoll_event *events, int capacity, int timeout_ms,
                         const sigset_t *signals) {
  if (!gate_can_enter() || epoll != watch->uv->backend_fd || phases_have_ended() ||
      !gate_enter_and_catch_up())
    return poll_and_count(epoll, events, capacity, timeout_ms, signals);

  markers_pass(PHASE_POLL);
  if (timeout_ms != 0)
    nudger_note_sleep();
  bool may_skip = may_skip_wait(timeout_ms);
  if (timeout_ms != 0)
    record(
        &(struct event){.type = EVENT_WAIT, .wait = {timeout_ms > 0 ? (uint32_t)timeout_ms : 0}});
  gate_leave();

  int left_ms = timeout_ms;
  int count = may_skip ? poll_until_alone(epoll, events, capacity, &left_ms, signals)
                       : poll_and_count(epoll, events, capacity, timeout_ms, signals);

  gate_enter();
  bool skips = may_skip && count == 0 && left_ms > 0;
  if (skips)
    clock_skip((int64_t)left_ms * NS_PER_MS);
  if (timeout_ms != 0)
    record(&(struct event){.type = EVENT_WAKE, .wake = {.skipped = skips}});
  uring_notice(events, count);
  gate_catch_up();
  libuv_queues_report_polled(events, count);
  gate_leave();
  return count;
}

EXPORTED int epoll_wait(int epoll, struct epoll_event *events, int capacity, int timeout_ms) {
  return epoll_pwait(epoll, events, capacity, timeout_ms, NULL);
}
