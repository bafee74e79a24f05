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
#include <string.h>
#include <sys/prctl.h>

static void deactivate(void) {
  process.is_active = false;
}

static void prepare_process(const struct adapter *adapter) {
  /* If loopscope is killed outright, a held program would otherwise wait for ever. */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  pthread_atfork(NULL, NULL, deactivate);
  streams_start();
  children_start();
  standard_io_start(adapter->prints_with_stdio);
}

void probe_watch(const struct adapter *adapter, void *adapters_state, const char *version,
                 uv_loop_t *uv) {
  bool is_first = !process.first_watch;
  if (is_first)
    prepare_process(adapter);
  watch = g_new(struct watch, 1);
  *watch = (struct watch){.adapter = adapter, .adapters_state = adapters_state, .uv = uv};
  clock_start();
  phases_start();
  pool_jobs_start();
  libuv_queues_start();
  nudger_start();
  timers_start();
  markers_start();
  uint32_t flags = (phases_run_timers_last() ? START_TIMERS_LAST : 0) |
                   (is_first && process.settings->nudge != NUDGE_NONE ? START_NUDGED : 0) |
                   (is_first && process.settings->has_dom ? START_JSDOM : 0);
  recorder_start(&(struct event){
      .type = EVENT_START,
      .start = {.flags = flags, .libuv_version = uv_version(), .runtime = adapter->runtime},
      .text = version,
      .text_length = strlen(version)});
  gate_open();
  watch_publish();
  process.is_active = true;
}
