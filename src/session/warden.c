#include "session/warden.h"

#include "base/failure.h"
#include "runtime/installation.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void set_up(void *shares_group) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  if (!shares_group)
    setsid();
}

bool warden_start(struct warden *warden, bool shares_group, GError **error) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return fail(error, "cannot make a socket: %s", g_strerror(errno));
  *warden = (struct warden){.mark = (uint64_t)getpid() << 32 | g_random_int(), .socket = ends[0]};
  g_autofree char *path = installation_built_file("warden");
  g_autofree char *mark = g_strdup_printf("%" G_GUINT64_FORMAT, warden->mark);
  /* Under a name of its own, so that what is aimed at loopscope by name misses it. */
  char *arguments[] = {path, "warden", mark, NULL};
  GSpawnFlags flags = G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_DO_NOT_REAP_CHILD |
                      G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
  bool is_started =
      g_spawn_async_with_fds(NULL, arguments, NULL, flags, set_up, GINT_TO_POINTER(shares_group),
                             &warden->pid, ends[1], -1, -1, error);
  close(ends[1]);
  if (!is_started)
    warden_dismiss(warden);
  return is_started;
}

void warden_dismiss(struct warden *warden) {
  if (warden->mark == 0)
    return;
  /* It is reaped here, as a container's first process may reap nothing. */
  if (warden->pid > 0 && kill(warden->pid, SIGKILL) == 0)
    while (waitpid(warden->pid, NULL, 0) < 0 && errno == EINTR)
      continue;
  close(warden->socket);
  warden->mark = 0;
}

bool warden_has_had(const struct warden *warden, int signal) {
  unsigned char byte = (unsigned char)signal;
  return send(warden->socket, &byte, 1, MSG_NOSIGNAL) == 1 && read(warden->socket, &byte, 1) == 1 &&
         byte;
}
