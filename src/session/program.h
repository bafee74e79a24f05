/* Starts the program under the probe, hears from it, and ends it. */
#ifndef SESSION_PROGRAM_H
#define SESSION_PROGRAM_H

#include "session/inlet.h"
#include "session/launch.h"

#include <uv.h>

struct program_listener {
  void (*on_events)(void *data, const uint8_t *bytes, size_t length);
  /* Bytes that never passed the probe, such as a child's. */
  void (*on_output)(void *data, int fd, const char *bytes, size_t length);
  void (*on_held)(void *data);
  /* `refusal` is the probe's reason for not attaching, or "". */
  void (*on_exit)(void *data, int status, int signal, const char *refusal);
  void *data;
};

struct program;

struct program *program_start(uv_loop_t *uv, const struct target *target,
                              const struct launch *launch, struct program_listener listener,
                              GError **error);

/* The file that was executed. */
const char *program_name(const struct program *program);

/* Under `record`: writes what a child's probe has recorded in place of writing it. */
void program_pass_on(struct program *program, int stream, const char *bytes, size_t length);

/* NULL unless it can be typed to. */
struct inlet *program_inlet(struct program *program);
/* Whether its main thread is blocked in a read of standard input. */
bool program_is_reading_input(const struct program *program);

/* It is held only if it has no outside peer, and so program_is_held may never become true. */
void program_want_hold(struct program *program, bool is_wanted);
bool program_is_held(const struct program *program);

/* Stops it with its process group, or lets it go on. */
void program_suspend(struct program *program, bool is_suspended);

/* If it is still running, kills it and all that it has started. The listener hears no more, and
 * libuv frees the rest. */
void program_close(struct program *program);

#endif
