/* `loopscope` with no subcommand, on a terminal. */
#include "cli/commands.h"

#include "tui/app.h"

#include <signal.h>
#include <unistd.h>

int command_view(const struct options *options, struct target *target) {
  struct viewer_options viewer = {.session = options->session,
                                  .course = target ? NULL : options->target,
                                  .level = options->export.level,
                                  .keeps_level = options->has_level,
                                  .internals = options->export.internals,
                                  .speed = options->export.speed,
                                  .animates = !options->no_animation};
  if (viewer.session.max_steps == 0)
    viewer.session.max_steps = target_max_steps(target);
  viewer.session.shown_values = KEEPS_VALUES;
  viewer.session.launch.takes_typing = isatty(STDIN_FILENO);
  viewer.session.launch.rereads_input = true;
  g_autoptr(GError) error = NULL;
  struct app_outcome outcome = app_run(target, &viewer, &error);
  if (outcome.kept_directory)
    complain("what you edited or pasted is kept in %s", outcome.kept_directory);
  g_free(outcome.kept_directory);
  if (error)
    return complain("%s", error->message);
  if (outcome.signal && outcome.signal != SIGINT)
    die_by_signal(outcome.signal);
  return status_of_cut(outcome.cut);
}
