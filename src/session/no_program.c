/* Takes the place of program.c, and of all that only Linux has, in a build without the probe. No
 * program starts, so the rest is never reached. */
#include "session/program.h"

#include "runtime/runtimes.h"

struct program *program_start(uv_loop_t *uv, const struct target *target,
                              const struct launch *launch, struct program_listener listener,
                              GError **error) {
  (void)uv, (void)listener;
  runtime_is_available(target->runtime, &launch->runtime, error);
  return NULL;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
#define NEVER_CALLED(declaration)                                                                  \
  declaration {                                                                                    \
    g_error("there is no program");                                                                \
  }
NEVER_CALLED(const char *program_name(const struct program *program))
NEVER_CALLED(void program_pass_on(struct program *program, int stream, const char *bytes,
                                  size_t length))
NEVER_CALLED(struct inlet *program_inlet(struct program *program))
NEVER_CALLED(bool program_is_reading_input(const struct program *program))
NEVER_CALLED(void program_want_hold(struct program *program, bool is_wanted))
NEVER_CALLED(bool program_is_held(const struct program *program))
NEVER_CALLED(void program_suspend(struct program *program, bool is_suspended))
NEVER_CALLED(void program_close(struct program *program))
// NOLINTEND(misc-unused-parameters)
