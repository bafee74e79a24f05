/* Whether two names or descriptors lead to one file; and a file with no name. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

static inline bool files_are_same(const struct stat *file, const struct stat *other) {
  return file->st_dev == other->st_dev && file->st_ino == other->st_ino;
}

/* Whether what is written to the file would mix with the stream's. In /dev/null nothing does. */
static inline bool files_share_stream(const struct stat *file, int stream) {
  struct stat other;
  return fstat(stream, &other) == 0 && files_are_same(file, &other) &&
         (!S_ISCHR(file->st_mode) || isatty(stream));
}

/* An open file that has no name, or -1. */
int files_open_temporary(GError **error);

#endif
