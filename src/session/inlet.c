#include "session/inlet.h"

#include "base/failure.h"

#include <errno.h>
#include <glib-unix.h>
#include <string.h>

int inlet_open(struct inlet *inlet, GError **error) {
  int ends[2];
  if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
    return -1;
  g_unix_set_fd_nonblocking(ends[1], true, NULL);
  *inlet = (struct inlet){.fd = ends[1], .is_open = true};
  return ends[0];
}

void inlet_close(struct inlet *inlet) {
  if (inlet->is_open)
    close(inlet->fd);
  inlet->is_open = false;
}

bool inlet_send(struct inlet *inlet, const char *text, GError **error) {
  if (strlen(text) > PIPE_BUF)
    return fail(error, "Nothing was sent: a line may have %d bytes at most.", PIPE_BUF - 1);
  return write(inlet->fd, text, strlen(text)) >= 0 ||
         fail(error, "Nothing was sent: the program %s.",
              errno == EAGAIN ? "has yet to read what it was given" : "has closed its input");
}
