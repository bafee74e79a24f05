/* The subcommands, one file each. Each returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"
#include "cli/status.h"

/* It takes over the target. With none it lists the course in `options->target`, or ours. */
int command_view(const struct options *options, struct target *target);
int command_print(const struct options *options, const struct target *target);
int command_report(const struct options *options, const struct target *target);
int command_record(const struct options *options, const struct target *target);
int command_cast(const struct options *options, const struct target *target);
int command_handout(const struct options *options, const struct target *target);
int command_page(const struct options *options, const struct target *target);
/* With no directory, the built-in ones. */
int command_demos(const char *directory);

#endif
