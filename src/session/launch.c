#include "session/launch.h"

#include "runtime/runtimes.h"

bool launch_command(const struct launch *launch, const struct target *target, int channel_fd,
                    struct command *command, GError **error) {
  const struct runtime *runtime = target->runtime;
  if (!runtime_is_available(runtime, &launch->runtime, error) ||
      !command_start(command, runtime->probe, channel_fd, error))
    return false;
  struct invocation invocation = {.path = target->path,
                                  .code = target->kind == TARGET_EVAL ? target->source->str : NULL,
                                  .arguments = target->arguments,
                                  .options = &launch->runtime};
  runtime->compose(command, &invocation);
  return true;
}

struct probe_settings launch_probe_settings(const struct launch *launch,
                                            const struct target *target) {
  struct probe_settings settings = launch->probe;
  settings.skip_waits = settings.skip_waits || target->skips_waits;
  settings.swallow_output = !launch->owns_terminal;
  settings.script_is_argument = target->kind == TARGET_EVAL;
  if (target->demo) {
    g_autofree char *directory = g_path_get_dirname(target->source_path);
    g_strlcpy(settings.source_directory, directory, sizeof settings.source_directory);
  }
  return settings;
}
