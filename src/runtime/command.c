#include "runtime/command.h"

#include "base/failure.h"
#include "runtime/installation.h"
#include "trace/channel.h"

#include <string.h>

void command_clear(struct command *command) {
  g_clear_pointer(&command->arguments, g_strv_builder_unref);
  g_clear_pointer(&command->environment, g_strfreev);
}

static void set_variable(struct command *command, const char *name, const char *value) {
  g_autofree char *saved_name = g_strconcat(CHANNEL_SAVED_PREFIX, name, NULL);
  const char *old = g_environ_getenv(command->environment, name);
  g_autofree char *saved = old ? g_strconcat("=", old, NULL) : g_strdup("");
  command->environment = g_environ_setenv(command->environment, saved_name, saved, true);
  command->environment = g_environ_setenv(command->environment, name, value, true);
}

void command_extend(struct command *command, const char *name, const char *addition, bool in_front,
                    const char *separator) {
  const char *old = g_environ_getenv(command->environment, name);
  g_autofree char *value =
      old ? g_strjoin(separator, in_front ? addition : old, in_front ? old : addition, NULL)
          : g_strdup(addition);
  set_variable(command, name, value);
}

static bool start_with(struct command *command, const char *path, GError **error) {
  if (strpbrk(path, " :"))
    return fail(error, "the dynamic linker cannot preload %s, as its path has a space or a colon",
                path);
  *command = (struct command){g_strv_builder_new(), g_get_environ()};
  /* A sanitizer's runtime insists on coming first. */
  command_extend(command, "LD_PRELOAD", path, false, ":");
  return true;
}

/* Only an exec knows which library its program can take, so the command is started through one. */
bool command_start_followed(struct command *command, const char *channel_path, GError **error) {
  g_autofree char *path = installation_built_file("follow.so");
  if (!start_with(command, path, error))
    return false;
  set_variable(command, CHANNEL_FOLLOW_VARIABLE, channel_path);
  g_strv_builder_add_many(command->arguments, "/usr/bin/env", "--", NULL);
  return true;
}

bool command_start(struct command *command, const char *probe, int channel_fd, GError **error) {
  g_autofree char *path = installation_built_file(probe);
  if (!start_with(command, path, error))
    return false;
  g_autofree char *descriptor = g_strdup_printf("%d", channel_fd);
  set_variable(command, CHANNEL_VARIABLE, descriptor);
  set_variable(command, CHANNEL_PROBE_VARIABLE, path);
  return true;
}
