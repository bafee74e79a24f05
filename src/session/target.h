/* What TARGET names: something for a runtime to run, or a recording. */
#ifndef SESSION_TARGET_H
#define SESSION_TARGET_H

#include "runtime/runtime.h"

#include <stdint.h>

enum target_kind { TARGET_FILE, TARGET_EVAL, TARGET_STDIN, TARGET_RECORDING };

struct target {
  enum target_kind kind;
  const struct runtime *runtime; /* NULL for a recording */
  char *path;                    /* as it is run or opened; NULL for -e and - */
  char *source_path; /* the name under which the probe will report its source, if that is known */
  GString *source;   /* or NULL */
  char *demo;        /* its name, if it is one */
  bool skips_waits;  /* a demo does, and so does a copy of one */
  char **arguments;
};

/* `name` is a path, "-" or demo:NAME. */
struct target *target_resolve(const char *name, char **arguments, GError **error);
struct target *target_from_code(const char *code, char **arguments);
void target_free(struct target *target);

/* The limit of steps if none is asked for. `target` may be NULL. */
uint32_t target_max_steps(const struct target *target);

/* Whether it is a file whose text is run as it stands. */
bool target_is_script(const struct target *target);

/* Reads the source again, since it may have been edited. */
bool target_reload(struct target *target, GError **error);

#endif
