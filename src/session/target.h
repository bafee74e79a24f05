/* What TARGET names: something for a runtime to run, or a recording. */
#ifndef SESSION_TARGET_H
#define SESSION_TARGET_H

#include "session/build.h"

enum target_kind { TARGET_FILE, TARGET_EVAL, TARGET_STDIN, TARGET_COMMAND, TARGET_RECORDING };

struct target {
  enum target_kind kind;
  const struct runtime *runtime; /* NULL for a recording */
  char *path;                    /* as it is run or opened; NULL for -e and - */
  char *source_path;   /* the name under which the probe will report its source, if that is known */
  GString *source;     /* or NULL */
  struct build *build; /* of a source that has to be built; or NULL */
  char *folder;        /* in which it stands, or what it is a copy of does; or NULL */
  char *lesson;        /* the name by which a course opened it; or NULL */
  bool is_demo;
  bool skips_waits; /* a demo does, and so does a copy of one */
  bool has_dom;
  char **arguments;
};

/* `name` is a path, "-", demo:NAME, or a command that is known to start Node. */
struct target *target_resolve(const char *name, char **arguments, GError **error);
/* It is run as its original is. */
struct target *target_resolve_copy(const char *path, const struct target *original, GError **error);
/* A command whose Node processes are watched. It is looked up on PATH. */
struct target *target_from_command(const char *name, char **arguments, GError **error);
struct target *target_from_code(const char *code, char **arguments);
void target_free(struct target *target);

/* The limit of steps if none is asked for. `target` may be NULL. */
uint32_t target_max_steps(const struct target *target);

/* Whether it is a file that can be edited and run again. */
bool target_is_source_file(const struct target *target);

/* NULL unless it is a source that the compiler has refused. */
static inline const struct build *target_failed_build(const struct target *target) {
  return target->build && target->build->messages ? target->build : NULL;
}

/* Reads the source again, and builds it if need be, since it may have been edited. */
bool target_reload(struct target *target, GError **error);

#endif
