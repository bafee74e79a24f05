/* The subcommands, one file each, and what they share. Each returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

int command_print(const struct options *options, const struct target *target);
int command_record(const struct options *options, const struct target *target);
int command_cast(const struct options *options, const struct target *target);
int command_handout(const struct options *options, const struct target *target);
int command_demos(void);

/* Writes "loopscope: …" to standard error, as text whatever it holds. Returns STATUS_FAILED. */
int complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* So that the shell sees the signal; but with no core, as loopscope has not crashed. */
void die_by_signal(int number);

int status_of_cut(enum cut_reason cut);
/* The status for a run that has ended, with a word on standard error if it was not whole. */
int status_of_run(const struct session *session, bool says_why);

/* A run with no viewer. */
struct batch {
  struct session_options options;
  /* Both optional. `on_lull` is called when no event has come for a moment. */
  session_listener *on_events, *on_lull;
  int (*on_end)(struct session *session, void *data);
  void *data;
};

/* Follows the run to its end, and returns what `on_end` does. A signal that asks loopscope to end
 * cuts the run, unless the program owns the terminal: then it is the program's. */
int batch_run(const struct target *target, const struct batch *batch);

#endif
