#include "session/launch.h"

#include "base/failure.h"
#include "runtime/jsdom.h"
#include "runtime/runtimes.h"

static bool has_dom(const struct launch *launch, const struct target *target) {
  return target->runtime->can_have_dom && (launch->runtime.has_dom || target->has_dom);
}

static bool compose_followed(const struct launch *launch, const struct target *target,
                             const char *channel_path, struct command *command, GError **error) {
  const struct runtime_options *options = &launch->runtime;
  bool is_node = g_str_equal(target->path, "node");
  if (options->has_dom ||
      (!is_node && (options->node || (options->node_options && *options->node_options))))
    return fail(error, "--dom, --node and --node-option are for a script, and not for a command");
  if (!runtime_is_available(target->runtime, options, error) ||
      !command_start_followed(command, channel_path, error))
    return false;
  g_strv_builder_add(command->arguments, is_node ? runtime_node(options) : target->path);
  if (options->node_options)
    g_strv_builder_addv(command->arguments, (const char **)options->node_options);
  g_strv_builder_addv(command->arguments, (const char **)target->arguments);
  return true;
}

bool launch_command(const struct launch *launch, const struct target *target, int channel_fd,
                    const char *channel_path, struct command *command, GError **error) {
  if (target->kind == TARGET_COMMAND)
    return compose_followed(launch, target, channel_path, command, error);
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
  g_autofree char *option =
      target->runtime->option_for_children ? target->runtime->option_for_children() : NULL;
  g_strlcpy(settings.preload_option, option ? option : "", sizeof settings.preload_option);
  if (target->is_demo) {
    g_autofree char *directory = g_path_get_dirname(target->source_path);
    g_strlcpy(settings.source_directory, directory, sizeof settings.source_directory);
  }
  return settings;
}
