/* Stands in for epoll, to see the loop fall asleep and wake, and to skip a wait for a timer. */
#include "probe/clock.h"
#include "probe/interpose.h"
#include "probe/loop_queues.h"
#include "probe/phases.h"
#include "probe/probe.h"
#include "probe/recorder.h"

#include <errno.h>

static void find_awaited_handle(uv_handle_t *handle, void *found) {
  if (handle->type != UV_TIMER && uv_is_active(handle) && uv_has_ref(handle))
    *(bool *)found = true;
}

static bool may_skip_wait(uv_loop_t *loop, int timeout_ms) {
  if (!probe_settings()->skip_waits || timeout_ms <= 0 || loop->active_reqs.count > 0)
    return false;
  bool awaits_more_than_timers = false;
  uv_walk(loop, find_awaited_handle, &awaits_more_than_timers);
  return !awaits_more_than_timers;
}

EXPORTED int epoll_pwait(int epoll, struct epoll_event *events, int capacity, int timeout_ms,
                         const sigset_t *signals) {
  uv_loop_t *loop = loop_queues_loop();
  if (!loop || epoll != loop->backend_fd || phases_have_ended() || !probe_enter_and_catch_up())
    return REAL(epoll_pwait)(epoll, events, capacity, timeout_ms, signals);

  phases_enter_poll();
  if (clock_is_restrained() && timeout_ms != 0 && loop->active_reqs.count == 0)
    clock_release(); /* no rival is left to wait for */
  bool skip = may_skip_wait(loop, timeout_ms);
  if (timeout_ms != 0)
    record(
        &(struct event){.type = EVENT_WAIT, .wait = {timeout_ms > 0 ? (uint32_t)timeout_ms : 0}});
  probe_leave();

  int count = REAL(epoll_pwait)(epoll, events, capacity, skip ? 0 : timeout_ms, signals);

  probe_enter();
  skip = skip && count == 0;
  if (skip)
    clock_skip((int64_t)timeout_ms * NS_PER_MS);
  if (timeout_ms != 0)
    record(&(struct event){.type = EVENT_WAKE, .wake = {.skipped = skip}});
  probe_catch_up();
  loop_queues_report_polled(events, count);
  probe_leave();
  return count;
}

EXPORTED int epoll_wait(int epoll, struct epoll_event *events, int capacity, int timeout_ms) {
  return epoll_pwait(epoll, events, capacity, timeout_ms, NULL);
}
