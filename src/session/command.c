#include "session/command.h"

#include "session/installation.h"
#include "trace/failure.h"

#include <stdlib.h>
#include <string.h>

#define NODE_PROBE "probe-node.so"
#define ENGINE_PROBE "probe-engine.so"

void command_clear(struct command *command) {
  g_clear_pointer(&command->arguments, g_strfreev);
  g_clear_pointer(&command->environment, g_strfreev);
}

static const char *node_of(const struct launch *launch) {
  return launch->node ? launch->node : "node";
}

bool command_can_run_node(const struct launch *launch, GError **error) {
  g_autofree char *node = g_find_program_in_path(node_of(launch));
  if (!node && launch->node)
    return fail(error, "cannot run Node as %s: there is no such program", launch->node);
  if (!node)
    return fail(error, "cannot find `node` on PATH. Install Node 18 or later, or name it with "
                       "--node; the C demos, such as demo:c-phases, need no Node");
  g_autofree char *probe = installation_built_file(NODE_PROBE);
  return g_file_test(probe, G_FILE_TEST_EXISTS) ||
         fail(error, "this loopscope was built without Node's headers, so it cannot watch Node: "
                     "build it again now that Node is installed");
}

/* Adds to a variable, and keeps its old value for the probe to put back. */
static void extend(char ***environment, const char *name, const char *addition, bool in_front,
                   const char *separator) {
  g_autofree char *old = g_strdup(g_environ_getenv(*environment, name));
  g_autofree char *saved_name = g_strconcat(CHANNEL_SAVED_PREFIX, name, NULL);
  g_autofree char *value =
      old ? g_strjoin(separator, in_front ? addition : old, in_front ? old : addition, NULL)
          : g_strdup(addition);
  if (old)
    *environment = g_environ_setenv(*environment, saved_name, old, true);
  *environment = g_environ_setenv(*environment, name, value, true);
}

static char *require_preload(void) {
  g_autofree char *preload = installation_preload();
  GString *option = g_string_new(preload);
  g_string_replace(option, "\\", "\\\\", 0);
  g_string_replace(option, "\"", "\\\"", 0);
  g_string_append_c(g_string_prepend(option, "--require \""), '"');
  return g_string_free(option, false);
}

/* Node takes NODE_OPTIONS from an env file only if the variable is not set. */
static bool must_leave_node_options(const struct launch *launch) {
  for (char **option = launch->node_options; option && *option; option++)
    if (g_str_has_prefix(*option, "--env-file"))
      return !g_getenv("NODE_OPTIONS");
  return false;
}

static char **arguments_for(const struct target *target, const struct launch *launch) {
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  if (target->kind != TARGET_ENGINE) {
    g_strv_builder_add(arguments, node_of(launch));
    if (must_leave_node_options(launch)) {
      g_autofree char *preload = installation_preload();
      g_autofree char *real_path = realpath(preload, NULL); /* by which it knows itself */
      g_autofree char *option = g_strconcat("--require=", real_path ? real_path : preload, NULL);
      g_strv_builder_add(arguments, option);
    }
    if (launch->node_options)
      g_strv_builder_addv(arguments, (const char **)launch->node_options);
  }
  if (target->kind == TARGET_EVAL)
    g_strv_builder_add_many(arguments, "-e", target->source->str, *target->arguments ? "--" : NULL,
                            NULL);
  else
    g_strv_builder_add(arguments, target->kind == TARGET_STDIN ? "-" : target->path);
  g_strv_builder_addv(arguments, (const char **)target->arguments);
  return g_strv_builder_end(arguments);
}

bool command_for(const struct target *target, const struct launch *launch, int channel_fd,
                 struct command *command, GError **error) {
  bool uses_node = target->kind != TARGET_ENGINE;
  if (uses_node && !command_can_run_node(launch, error))
    return false;
  g_autofree char *probe = installation_built_file(uses_node ? NODE_PROBE : ENGINE_PROBE);
  if (strpbrk(probe, " :"))
    return fail(error, "the dynamic linker cannot preload %s, as its path has a space or a colon",
                probe);

  command->arguments = arguments_for(target, launch);
  g_autofree char *descriptor = g_strdup_printf("%d", channel_fd);
  command->environment = g_environ_setenv(g_get_environ(), CHANNEL_VARIABLE, descriptor, true);
  command->environment =
      g_environ_setenv(command->environment, CHANNEL_PROBE_VARIABLE, probe, true);
  /* A sanitizer's runtime insists on coming first; our preload must come before the user's. */
  extend(&command->environment, "LD_PRELOAD", probe, false, ":");
  g_autofree char *option = uses_node ? require_preload() : g_strdup("");
  if (!must_leave_node_options(launch))
    extend(&command->environment, "NODE_OPTIONS", option, true, " ");
  return true;
}

struct probe_settings command_probe_settings(const struct target *target,
                                             const struct launch *launch) {
  struct probe_settings settings = launch->probe;
  settings.skip_waits = settings.skip_waits || target->skips_waits;
  settings.swallow_output = !launch->owns_terminal;
  settings.leaves_node_options = must_leave_node_options(launch);
  settings.script_is_argument = target->kind == TARGET_EVAL;
  if (target->demo) {
    g_autofree char *directory = g_path_get_dirname(target->source_path);
    g_strlcpy(settings.source_directory, directory, sizeof settings.source_directory);
  }
  return settings;
}
