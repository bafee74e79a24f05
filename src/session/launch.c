#include "session/launch.h"

#include "runtime/jsdom.h"
#include "runtime/runtimes.h"

static bool has_dom(const struct launch *launch, const struct target *target) {
  return target->runtime->can_have_dom && (launch->runtime.has_dom || target->has_dom);
}

bool launch_command(const struct launch *launch, const struct target *target, int channel_fd,
                    struct command *command, GError **error) {
  const struct runtime *runtime = target->runtime;
  g_autofree char *jsdom = NULL;
  if (!runtime_is_available(runtime, &launch->runtime, error) ||
      (has_dom(launch, target) &&
       !(jsdom = jsdom_find(target->folder, runtime_node(&launch->runtime), error))) ||
      !command_start(command, runtime->probe, channel_fd, error))
    return false;
  struct invocation invocation = {.path = target->build ? target->build->program : target->path,
                                  .code = target->kind == TARGET_EVAL ? target->source->str : NULL,
                                  .arguments = target->arguments,
                                  .jsdom = jsdom,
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
  settings.has_dom = has_dom(launch, target);
  if (target->is_demo) {
    g_autofree char *directory = g_path_get_dirname(target->source_path);
    g_strlcpy(settings.source_directory, directory, sizeof settings.source_directory);
  }
  return settings;
}
