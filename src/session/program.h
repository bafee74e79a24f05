/* Starts the program under the probe, hears from it, and ends it. */
#ifndef SESSION_PROGRAM_H
#define SESSION_PROGRAM_H

#include "session/target.h"
#include "trace/channel.h"

#include <uv.h>

struct launch {
  const char *node;
  char **node_options;
  struct probe_settings probe;
  bool owns_terminal; /* the program has loopscope's output, terminal and process group */
  bool hides_input;   /* it reads /dev/null */
};

struct program_listener {
  void (*on_events)(void *data, const uint8_t *bytes, size_t length);
  /* Bytes that never passed the probe, such as a child's. */
  void (*on_output)(void *data, int fd, const char *bytes, size_t length);
  /* `refusal` is the probe's reason for not attaching, or "". */
  void (*on_exit)(void *data, int status, int signal, const char *refusal);
  void *data;
};

struct program;

struct program *program_start(uv_loop_t *loop, const struct target *target,
                              const struct launch *launch, struct program_listener listener,
                              GError **error);

/* While it is held nothing is read, so it soon blocks. */
void program_hold(struct program *program, bool held);
void program_signal(struct program *program, int signal);

/* Kills it and its children. The listener hears no more, and the loop frees the rest. */
void program_close(struct program *program);

/* An open file that has no name, or -1. */
int temporary_file(GError **error);

#endif
