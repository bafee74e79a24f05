#include "probe/loop/gate.h"

#include "base/faults.h"
#include "probe/loop/libuv_queues.h"
#include "probe/loop/timers.h"
#include "probe/loop/uring.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"
#include "probe/process/hold.h"

#include <errno.h>
#include <pthread.h>
#include <unwind.h>

/* The way from the program to a hook and back cannot be timed. */
enum { MOST_FOR_ENTERING_NS = 400 };

/* It exists while the gate is open. */
struct gate {
  bool is_inside;
  int saved_errno;
  sigset_t deferred_signals, saved_mask;
};

void gate_open(void) {
  struct gate *gate = g_new0(struct gate, 1);
  sigfillset(&gate->deferred_signals);
  for (int signal = 1; signal < NSIG; signal++)
    if (signal_is_fault(signal))
      sigdelset(&gate->deferred_signals, signal);
  watch->gate = gate;
}

void gate_close(void) {
  g_clear_pointer(&watch->gate, g_free);
}

bool gate_can_enter(void) {
  return watch && watch->gate && process.is_active && !watch->gate->is_inside;
}

bool gate_is_entered(void) {
  return watch && watch->gate && watch->gate->is_inside;
}

bool gate_enter(void) {
  if (!gate_can_enter())
    return false;
  struct gate *gate = watch->gate;
  if (watch->adapter->has_signal_handlers)
    pthread_sigmask(SIG_BLOCK, &gate->deferred_signals, &gate->saved_mask);
  gate->is_inside = true;
  gate->saved_errno = errno;
  clock_pause();
  clock_suspect(MOST_FOR_ENTERING_NS);
  if (watch_is_alone())
    hold_if_wanted();
  return true;
}

void gate_leave(void) {
  struct gate *gate = watch->gate;
  clock_resume();
  errno = gate->saved_errno;
  gate->is_inside = false;
  if (watch->adapter->has_signal_handlers) {
    sigset_t mask = gate->saved_mask;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
  }
}

static _Unwind_Reason_Code find_interruption(struct _Unwind_Context *frame, void *is_found) {
  _Unwind_GetIPInfo(frame, is_found);
  return *(int *)is_found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool gate_is_in_signal_handler(void) {
  int is_found = false;
  if (watch_or_first()->adapter->has_signal_handlers)
    _Unwind_Backtrace(find_interruption, &is_found);
  return is_found;
}

void gate_catch_up(void) {
  watch->adapter->catch_up();
  libuv_queues_scan();
  uring_scan();
  timers_report_due();
  if (watch->adapter->follow_steps)
    watch->adapter->follow_steps();
}

bool gate_enter_and_catch_up(void) {
  if (!gate_enter())
    return false;
  gate_catch_up();
  return true;
}
