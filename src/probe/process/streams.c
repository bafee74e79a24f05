#include "probe/process/streams.h"

#include "base/files.h"
#include "probe/process/interpose.h"
#include "probe/process/process.h"

void streams_start(void) {
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
    process.streams[fd].identity = process.settings->outlets[fd - STDOUT_FILENO];
    if (process.is_target)
      fstat(fd, &process.streams[fd].identity);
    process.streams[fd].alias = fd;
  }
}

static bool is_stream(const struct stat *file, int fd) {
  return files_are_same(file, &process.streams[fd].identity);
}

int streams_find(int fd) {
  struct stat file;
  if (fstat(fd, &file) != 0)
    return 0;
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
    if ((fd == stream || fd == process.streams[stream].alias) && is_stream(&file, stream))
      return stream;
  /* /dev/stdout, opened by name. Another /dev/null is not the program's output. */
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
    if (!S_ISCHR(file.st_mode) && is_stream(&file, stream))
      return stream;
  return 0;
}

EXPORTED int dup3(int from, int to, int flags) {
  if (to == STDOUT_FILENO || to == STDERR_FILENO)
    process.streams[to].alias = from;
  return REAL(dup3)(from, to, flags);
}
