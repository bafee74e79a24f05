/* Hands out the steps of a run in order, each with its output, so that they can be written while
 * the run goes on. Those of different loops come in the order in which they reached loopscope. */
#ifndef EXPORT_STEPS_H
#define EXPORT_STEPS_H

#include "model/state.h"

/* Its output is its own and, if it is the user's, what came before the next of those began. */
struct exported_step {
  struct lens lens; /* as it ends */
  uint32_t number, id;
  bool changes_loop;    /* the step before it, if any, was another's; or it is a command's first */
  const GArray *pieces; /* of output; good until the cursor moves */
};

struct step_cursor {
  const struct loop *loop;
  bool has_siblings; /* it takes in the run's other loops too */
  bool internals;
  uint32_t steps_done;
  const struct loop *last;
  GArray *progress, *pieces; /* NULL at first */
};

void steps_clear(struct step_cursor *cursor);
typedef struct step_cursor step_cursor_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(step_cursor_t, steps_clear)

/* A step that has yet to be handed out. */
struct upcoming {
  const struct loop *loop; /* NULL if there is none */
  uint32_t id;
  bool is_followed; /* by another, so that no more output can fall to it once it has ended */
};

struct upcoming steps_peek(struct step_cursor *cursor);
/* False if there is no further step. */
bool steps_next(struct step_cursor *cursor, struct exported_step *step);
/* What no step has taken, as the output of none. */
struct exported_step steps_rest(struct step_cursor *cursor);

/* The bytes that were printed to `fd`, or to either if it is 0. */
GString *steps_output(const struct exported_step *step, int fd);

#endif
