/* The demos, in the order in which they are meant to be taken. */
#ifndef SESSION_COURSE_H
#define SESSION_COURSE_H

#include "runtime/runtime.h"

struct demo {
  char *name;
  char *source_path;
  const struct runtime *runtime;
};

/* An array of struct demo that owns them, or NULL. */
GPtrArray *course_load(GError **error);

/* Its position, or -1. */
int course_find(const GPtrArray *course, const char *name);

char *demo_title(const struct demo *demo);

#endif
