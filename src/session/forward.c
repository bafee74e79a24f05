#include "session/forward.h"

#include "base/faults.h"
#include "session/stop.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t program;
static const struct warden *warden;
static struct sigaction originals[NSIG];
static volatile sig_atomic_t is_asked_to_stop;

/* Whoever sends SIGSTOP to the program alone will send SIGCONT to it alone, and would leave a
 * stopped loopscope behind. */
static void follow_stop(void) {
  siginfo_t child = {0};
  if (waitid(P_PID, (id_t)program, &child, WSTOPPED | WNOHANG | WNOWAIT) != 0 ||
      child.si_pid == 0 || (child.si_status == SIGSTOP && !is_asked_to_stop))
    return;
  is_asked_to_stop = false;
  stop_self(child.si_status);
}

static bool is_own_fault(int signal, const siginfo_t *info) {
  return info->si_code > 0 && signal_is_fault(signal);
}

static void pass_on(int signal, const siginfo_t *info) {
  /* The program takes loopscope for its parent. */
  pid_t receiver = info->si_pid == program ? getppid() : program;
  if (info->si_code == SI_QUEUE)
    sigqueue(receiver, signal, info->si_value);
  else
    kill(receiver, signal);
}

static void on_signal(int signal, siginfo_t *info, void *context) {
  (void)context;
  int saved_errno = errno;
  /* SIGPIPE and SIGXFSZ come as if from whoever failed to write. */
  bool is_ours = signal == SIGCHLD ? info->si_code > 0 : info->si_pid == getpid();
  if (is_own_fault(signal, info))
    sigaction(signal, &originals[signal], NULL);
  else if (!is_ours && !warden_has_had(warden, signal))
    pass_on(signal, info);

  bool asks_to_stop = signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
  is_asked_to_stop = is_asked_to_stop || asks_to_stop;
  if (signal == SIGCHLD)
    originals[signal].sa_handler(signal); /* libuv's */
  if (signal == SIGCHLD || asks_to_stop)
    follow_stop();
  errno = saved_errno;
}

void forward_start(pid_t started, const struct warden *witness) {
  program = started;
  warden = witness;
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigfillset(&action.sa_mask);
  for (int signal = 1; signal < NSIG; signal++)
    sigaction(signal, &action, &originals[signal]);
}

void forward_end(void) {
  for (int signal = 1; program != 0 && signal < NSIG; signal++)
    sigaction(signal, &originals[signal], NULL);
  program = 0;
}
