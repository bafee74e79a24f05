#include "base/files.h"

#include <fcntl.h>

int files_open_temporary(GError **error) {
  g_autofree char *name = NULL;
  int fd = g_file_open_tmp("loopscope-XXXXXX", &name, error);
  if (fd >= 0) {
    unlink(name);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
  }
  return fd;
}
