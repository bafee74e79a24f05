/* A run with no viewer. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "session/session.h"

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
