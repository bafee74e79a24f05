#include "probe/probe.h"

#include "probe/clock.h"
#include "probe/loop_queues.h"
#include "probe/output.h"
#include "probe/phases.h"
#include "probe/recorder.h"
#include "probe/timers.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct channel *channel;
static const struct runtime *runtime;
static atomic_bool active;
static _Thread_local bool is_main_thread;
static bool inside;
static int saved_errno;

static void restore_variable(const char *name) {
  g_autofree char *saved_name = g_strconcat(CHANNEL_SAVED_PREFIX, name, NULL);
  const char *saved = getenv(saved_name);
  if (saved)
    setenv(name, saved, true);
  else
    unsetenv(name);
  unsetenv(saved_name);
}

bool probe_connect(void) {
  const char *descriptor = getenv(CHANNEL_VARIABLE);
  if (!descriptor)
    return false;
  int fd = (int)strtol(descriptor, NULL, 10);
  channel = channel_map(fd, false);
  if (channel)
    close(fd);
  unsetenv(CHANNEL_VARIABLE);
  restore_variable("LD_PRELOAD");
  restore_variable("NODE_OPTIONS");
  return channel && !atomic_exchange(&channel->has_writer, true);
}

void probe_refuse(const char *reason) {
  g_strlcpy(channel->refusal, reason, sizeof channel->refusal);
  _exit(EXIT_FAILURE);
}

/* In a fork. Even a child that leaves the process group is to end with a program that is only being
 * looked at. The signal follows the thread, so a worker's children are left alone. */
static void deactivate(void) {
  active = false;
  if (is_main_thread && channel->settings.swallow_output)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void probe_start(const struct runtime *watched, uv_loop_t *loop) {
  /* If loopscope is killed outright, a held program would otherwise wait for ever. */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  pthread_atfork(NULL, output_expect_children, deactivate);
  runtime = watched;
  is_main_thread = true;
  clock_start();
  recorder_start(channel);
  loop_queues_start(loop);
  phases_start(loop);
  output_start();
  active = true;

  uint32_t flags = runtime->start_flags | (phases_run_timers_last() ? START_TIMERS_LAST : 0) |
                   (channel->settings.nudge != NUDGE_NONE ? START_NUDGED : 0) |
                   (g_strcmp0(getenv("UV_THREADPOOL_SIZE"), "1") == 0 ? START_SERIAL_POOL : 0);
  record(&(struct event){.type = EVENT_START,
                         .start = {.flags = flags, .libuv_version = uv_version()},
                         .text = runtime->name,
                         .text_length = strlen(runtime->name)});
}

const struct probe_settings *probe_settings(void) {
  return &channel->settings;
}

const struct runtime *probe_runtime(void) {
  return runtime;
}

bool probe_is_active(void) {
  return active;
}

bool probe_enter(void) {
  if (!is_main_thread || !active || inside)
    return false;
  inside = true;
  saved_errno = errno;
  clock_pause();
  return true;
}

void probe_leave(void) {
  clock_resume();
  errno = saved_errno;
  inside = false;
}

void probe_catch_up(void) {
  runtime->catch_up();
  loop_queues_scan();
  timers_report_due();
  if (runtime->follow_steps)
    runtime->follow_steps();
}

bool probe_enter_and_catch_up(void) {
  if (!probe_enter())
    return false;
  probe_catch_up();
  return true;
}
