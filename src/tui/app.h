/* Runs the viewer on the terminal, on loopscope's own libuv loop. */
#ifndef TUI_APP_H
#define TUI_APP_H

#include "tui/viewer.h"

struct app_outcome {
  enum cut_reason cut;  /* of the run that was shown last */
  int signal;           /* that ended the viewer, or 0 */
  char *kept_directory; /* of copies that hold work, or NULL */
};

/* Takes over the target, which may be NULL. The terminal is restored before it returns. */
struct app_outcome app_run(struct target *target, const struct viewer_options *options,
                           GError **error);

#endif
