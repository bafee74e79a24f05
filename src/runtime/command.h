/* The command line and environment that run a program under its probe. */
#ifndef RUNTIME_COMMAND_H
#define RUNTIME_COMMAND_H

#include <glib.h>
#include <stdbool.h>

struct command {
  GStrvBuilder *arguments;
  char **environment;
};

/* With loopscope's own environment, what preloads the probe in this file, and no arguments yet. */
bool command_start(struct command *command, const char *probe, int channel_fd, GError **error);
/* The same for a command of any sort, which the probe is to follow to each Node. */
bool command_start_followed(struct command *command, const char *channel_path, GError **error);
void command_clear(struct command *command);
typedef struct command command_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(command_t, command_clear)

/* Adds to a variable until the probe, which puts it back, has started. */
void command_extend(struct command *command, const char *name, const char *addition, bool in_front,
                    const char *separator);

#endif
