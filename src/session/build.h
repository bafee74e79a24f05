/* A program that has been built from one source, in a temporary folder of its own. */
#ifndef SESSION_BUILD_H
#define SESSION_BUILD_H

#include "runtime/runtime.h"
#include "source/source.h"

struct build {
  char *directory, *program;
  char *messages; /* all that the compiler said, if it failed; otherwise NULL */
  GArray *errors; /* struct remark; at least one, if it failed */
};

/* NULL, with the reason, only if the compiler could not be run. */
struct build *build_make(const struct runtime *runtime, const char *source_path, GError **error);

/* Removes its files. It may be called ahead of build_free, where a signal may keep that away. */
void build_remove(const struct build *build);
void build_free(struct build *build);

#endif
