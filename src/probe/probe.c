#include "probe/probe.h"

#include "probe/children.h"
#include "probe/clock.h"
#include "probe/hold.h"
#include "probe/loop_queues.h"
#include "probe/phases.h"
#include "probe/recorder.h"
#include "probe/standard_io.h"
#include "probe/streams.h"
#include "probe/timers.h"
#include "probe/uring.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <unwind.h>

/* The way from the program to a hook and back cannot be timed. */
enum { MOST_FOR_ENTERING_NS = 400 };

static struct channel *channel;
static const struct runtime *runtime;
static atomic_bool active;
static _Thread_local bool is_main_thread;
static bool inside;
static int saved_errno;
static sigset_t deferred_signals, saved_mask;

static void restore_environment(void) {
  g_auto(GStrv) names = g_listenv();
  for (char **twin = names; *twin; twin++) {
    if (!g_str_has_prefix(*twin, CHANNEL_SAVED_PREFIX))
      continue;
    const char *name = *twin + strlen(CHANNEL_SAVED_PREFIX);
    const char *saved = getenv(*twin);
    if (saved && *saved)
      setenv(name, saved + 1, true);
    else
      unsetenv(name);
    unsetenv(*twin);
  }
}

bool probe_connect(void) {
  const char *descriptor = getenv(CHANNEL_VARIABLE);
  if (!descriptor)
    return false;
  int fd = (int)strtol(descriptor, NULL, 10);
  channel = channel_map(fd, false);
  if (channel)
    close(fd);
  restore_environment();
  return channel && !atomic_exchange(&channel->has_writer, true);
}

bool probe_is_preloaded(void) {
  void *program = dlopen(NULL, RTLD_LAZY);
  Dl_info ours;
  Dl_info in_use;
  return dladdr(probe_is_preloaded, &ours) && dladdr(dlsym(program, "epoll_pwait"), &in_use) &&
         ours.dli_fbase == in_use.dli_fbase;
}

void probe_refuse(const char *reason) {
  g_strlcpy(channel->refusal, reason, sizeof channel->refusal);
  _exit(EXIT_FAILURE);
}

static void deactivate(void) {
  active = false;
}

/* A fault cannot wait. */
static void choose_deferred_signals(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  sigfillset(&deferred_signals);
  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
    sigdelset(&deferred_signals, faults[i]);
}

void probe_start(const struct runtime *watched, uv_loop_t *loop) {
  /* If loopscope is killed outright, a held program would otherwise wait for ever. */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  pthread_atfork(NULL, NULL, deactivate);
  choose_deferred_signals();
  runtime = watched;
  is_main_thread = true;
  clock_start();
  recorder_start(channel);
  loop_queues_start(loop);
  phases_start(loop);
  streams_start();
  children_start(channel);
  const char *problem = standard_io_start();
  if (problem)
    probe_refuse(problem);
  active = true;

  uint32_t flags = (phases_run_timers_last() ? START_TIMERS_LAST : 0) |
                   (channel->settings.nudge != NUDGE_NONE ? START_NUDGED : 0);
  record(&(struct event){
      .type = EVENT_START,
      .start = {.flags = flags, .libuv_version = uv_version(), .runtime = runtime->id},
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

bool probe_can_enter(void) {
  return is_main_thread && active && !inside;
}

bool probe_enter(void) {
  if (!probe_can_enter())
    return false;
  if (runtime->has_signal_handlers)
    pthread_sigmask(SIG_BLOCK, &deferred_signals, &saved_mask);
  inside = true;
  saved_errno = errno;
  clock_pause();
  clock_suspect(MOST_FOR_ENTERING_NS);
  hold_if_wanted(channel);
  return true;
}

void probe_leave(void) {
  clock_resume();
  errno = saved_errno;
  inside = false;
  if (runtime->has_signal_handlers) {
    sigset_t mask = saved_mask;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
  }
}

void probe_stop_entering(void) {
  is_main_thread = false;
}

static _Unwind_Reason_Code find_interruption(struct _Unwind_Context *frame, void *is_found) {
  _Unwind_GetIPInfo(frame, is_found);
  return *(int *)is_found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool probe_is_in_signal_handler(void) {
  int is_found = false;
  if (runtime->has_signal_handlers)
    _Unwind_Backtrace(find_interruption, &is_found);
  return is_found;
}

void probe_catch_up(void) {
  runtime->catch_up();
  loop_queues_scan();
  uring_scan();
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
