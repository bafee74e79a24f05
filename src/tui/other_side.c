#include "tui/other_side.h"

#include "model/race.h"
#include "tui/runs.h"

void other_side_run(struct viewer *viewer) {
  if (viewer->cursor.lens.loop != session_loop(viewer->session)) {
    viewer_say(viewer, "Only a race in a script's own first loop can be turned round.");
    return;
  }
  struct lens lens = viewer->cursor.lens;
  const struct loop *loop = lens.loop;
  if (!runs_can_start_again(viewer))
    return;
  /* The race at this step, or else the first from here on. */
  uint32_t index = MAX(state_steps_begun(lens), 1) - 1;
  uint32_t timer = 0;
  bool hastens = false;
  for (uint32_t tried = 0; !timer && tried < MIN(state_steps(lens)->len, 1000); tried++) {
    uint32_t at = (index + tried) % state_steps(lens)->len;
    struct race race = race_of(loop, state_step_id(state_steps(lens), at));
    hastens = state_is_timer(loop, race.loser) &&
              (!state_is_timer(loop, race.winner) || race.loser < race.winner);
    timer = race.loser ? race_timer_number(loop, hastens ? race.loser : race.winner) : 0;
    index = timer ? at : index;
  }
  if (!timer) {
    viewer_say(viewer, "There is no race with a timer here to run the other way.");
  } else if (runs_restart(viewer, hastens ? NUDGE_EARLY : NUDGE_LATE, timer)) {
    cursor_forward(&viewer->cursor, STRIDE_STEP, index + 1, viewer->now);
    viewer_say(viewer, "Run again as on a %s machine, so that the timer %s.",
               hastens ? "slower" : "faster", hastens ? "is due in time" : "is not yet due");
  }
}
