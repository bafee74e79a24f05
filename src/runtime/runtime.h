/* All that loopscope knows of one runtime, from outside its process. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "runtime/command.h"

struct runtime_options {
  const char *node; /* NULL: the one on PATH */
  char **node_options;
  bool has_dom; /* every script gets jsdom's globals */
};

static inline const char *runtime_node(const struct runtime_options *options) {
  return options->node ? options->node : "node";
}

/* What is to be run: a file, some code, or with neither, standard input. */
struct invocation {
  const char *path, *code;
  char **arguments;
  const char *jsdom; /* its folder, if the script is to have its globals */
  const struct runtime_options *options;
};

/* One of the types that its probe gives to an origin. */
struct resource_type {
  const char *type, *words;
  bool prints_by_itself; /* outside any step, for as long as it is waited for */
};

struct runtime {
  /* Launch. */
  const char *probe;         /* its file */
  const char *source_suffix; /* of a source that has to be built; or NULL */
  const char *signature;     /* with which a built program starts; or NULL */
  /* Optional. Each is false, with the reason, if that built program, or anything, cannot be run. */
  bool (*check_program)(const char *path, const char *name, GError **error);
  bool (*is_available)(const struct runtime_options *options, GError **error);
  void (*compose)(struct command *command, const struct invocation *invocation);
  /* With a `source_suffix`: the command that builds a source. NULL, with the reason, if none can.
   */
  char **(*compose_build)(const char *source, const char *program, GError **error);

  char *(*option_for_children)(void); /* optional: with which one of its own kind loads the probe */

  bool can_have_dom;

  /* Words. */
  const char *own_code;
  const struct resource_type *resource_types; /* up to one with no type */
};

#endif
