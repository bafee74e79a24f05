#include "probe/streams.h"

#include "probe/interpose.h"

#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stream {
  struct stat identity;
  int alias; /* libuv reopens a terminal, and writes to the new descriptor */
} streams[STDERR_FILENO + 1];

void streams_start(void) {
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
    fstat(fd, &streams[fd].identity);
    streams[fd].alias = fd;
  }
}

static bool is_stream(const struct stat *file, int fd) {
  return file->st_dev == streams[fd].identity.st_dev && file->st_ino == streams[fd].identity.st_ino;
}

int streams_find(int fd) {
  struct stat file;
  if (fstat(fd, &file) != 0)
    return 0;
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
    if ((fd == stream || fd == streams[stream].alias) && is_stream(&file, stream))
      return stream;
  /* /dev/stdout, opened by name. Another /dev/null is not the program's output. */
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
    if (!S_ISCHR(file.st_mode) && is_stream(&file, stream))
      return stream;
  return 0;
}

EXPORTED int dup3(int from, int to, int flags) {
  if (to == STDOUT_FILENO || to == STDERR_FILENO)
    streams[to].alias = from;
  return REAL(dup3)(from, to, flags);
}
