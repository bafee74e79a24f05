/* One run, live or recorded: takes its events from a reader, counts them against the limits, and
 * gives them to the model and to a writer. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "model/model.h"
#include "session/program.h"

#include <stdio.h>

/* Whose values are kept. */
enum keeping { KEEPS_NO_VALUES, KEEPS_LESSONS_VALUES, KEEPS_VALUES };

struct session_options {
  struct launch launch;
  uint32_t max_steps;                      /* 0: no limit */
  enum keeping shown_values, saved_values; /* for the model, and for `save_to` */
  bool counts_internal_steps;
  bool only_saves; /* no limit applies, and the model gets only the sources and the end */
  FILE *save_to;   /* borrowed; emptied only once the run has really started */
};

struct session;

/* Called after each batch of events. It may not close the session. */
typedef void session_listener(struct session *session, void *data);

struct session *session_start(uv_loop_t *uv, const struct target *target,
                              const struct session_options *options, session_listener *listener,
                              void *data, GError **error);
/* Leaves no process behind. libuv has to run once more to free everything. */
void session_close(struct session *session);

const struct model *session_model(const struct session *session);
/* The first, with which the run ends. */
const struct loop *session_loop(const struct session *session);

/* Why the run could not be started, read or saved; or NULL. */
const GError *session_error(const struct session *session);

/* The cursor is at this moment. A program far ahead of it is held. */
void session_set_cursor(struct session *session, uint32_t moment);
#define SESSION_NEVER_HOLD UINT32_MAX
bool session_is_held(const struct session *session);

/* NULL unless the program is running, and can be typed to. */
struct inlet *session_inlet(const struct session *session);
/* Whether the program is blocked in a read of that. */
bool session_is_reading_inlet(const struct session *session);

/* Stops loopscope as Ctrl-Z would, and the program with it. Returns when they go on. `session` may
 * be NULL. */
void session_stop_together(struct session *session);

/* Ends the run here. */
void session_interrupt(struct session *session);
/* False for a recording of a run that was interrupted. */
bool session_was_interrupted(const struct session *session);

/* For a run that is only saved: the limit at which it will be cut when it is opened, if any. */
enum cut_reason session_limit_passed(const struct session *session);

/* Writes out the run so far, which needs `save_to`. False and errno on failure. */
bool session_copy_recording(const struct session *session, FILE *destination);

#endif
