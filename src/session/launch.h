/* How a target is to be run, and what that means for its command and its probe. */
#ifndef SESSION_LAUNCH_H
#define SESSION_LAUNCH_H

#include "session/target.h"
#include "trace/channel.h"

struct launch {
  struct runtime_options runtime;
  struct probe_settings probe;
  bool owns_terminal; /* the program has loopscope's output, terminal and process group */
  bool takes_typing;  /* its standard input is a pipe from loopscope */
  bool rereads_input; /* a file on standard input is left where it is, for the next run */
};

bool launch_command(const struct launch *launch, const struct target *target, int channel_fd,
                    const char *channel_path, struct command *command, GError **error);
struct probe_settings launch_probe_settings(const struct launch *launch,
                                            const struct target *target);

#endif
