/* The command line and environment that run a target under its probe. */
#ifndef SESSION_COMMAND_H
#define SESSION_COMMAND_H

#include "session/program.h"

struct command {
  char **arguments, **environment;
};

bool command_for(const struct target *target, const struct launch *launch, int channel_fd,
                 struct command *command, GError **error);
void command_clear(struct command *command);
typedef struct command command_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(command_t, command_clear)

struct probe_settings command_probe_settings(const struct target *target,
                                             const struct launch *launch);

/* False, with the reason, if JavaScript cannot be run here. */
bool command_can_run_node(const struct launch *launch, GError **error);

#endif
