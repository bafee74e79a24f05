#include "probe/probe.h"

#include "probe/calls/standard_io.h"
#include "probe/loop/gate.h"
#include "probe/loop/libuv_queues.h"
#include "probe/loop/markers.h"
#include "probe/loop/nudger.h"
#include "probe/loop/phases.h"
#include "probe/loop/pool_jobs.h"
#include "probe/loop/recorder.h"
#include "probe/loop/timers.h"
#include "probe/process/children.h"
#include "probe/process/clock.h"
#include "probe/process/streams.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>

static void deactivate(void) {
  process.is_active = false;
}

static void on_exit_of_child(int status, void *unused) {
  (void)unused;
  if (process.is_active)
    record(
        &(struct event){.type = EVENT_REAP, .reap = {(uint32_t)getpid(), status & UINT8_MAX, 0}});
}

static void prepare_process(const struct adapter *adapter) {
  /* If loopscope is killed outright, a held program would otherwise wait for ever. */
  if (process.is_target)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  else
    on_exit(on_exit_of_child, NULL);
  pthread_atfork(NULL, NULL, deactivate);
  streams_start();
  children_start();
  standard_io_start(adapter->prints_with_stdio);
}

void probe_watch(const struct watched_loop *loop) {
  bool is_first = !process.first_watch && process.is_target;
  if (!process.first_watch)
    prepare_process(loop->adapter);
  watch = g_new(struct watch, 1);
  *watch = (struct watch){
      .adapter = loop->adapter, .adapters_state = loop->adapters_state, .uv = loop->uv};
  clock_start();
  phases_start(loop->starts_in_poll);
  pool_jobs_start();
  libuv_queues_start();
  nudger_start();
  timers_start();
  markers_start();
  uint32_t flags = (phases_run_timers_last() ? START_TIMERS_LAST : 0) |
                   (is_first && process.settings->nudge != NUDGE_NONE ? START_NUDGED : 0) |
                   (is_first && process.settings->has_dom ? START_JSDOM : 0);
  recorder_start((struct event){.start = {.flags = flags,
                                          .libuv_version = uv_version(),
                                          .runtime = loop->adapter->runtime,
                                          .thread = loop->thread}},
                 loop->version, loop->script ? loop->script : "");
  gate_open();
  watch_publish();
  process.is_active = true;
}
