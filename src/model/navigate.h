/* The moments at which a cursor can rest. */
#ifndef MODEL_NAVIGATE_H
#define MODEL_NAVIGATE_H

#include "model/state.h"

enum stride {
  STRIDE_LINE,
  STRIDE_BEAT,
  STRIDE_PLAY, /* a beat, with long dull runs folded into one; forwards only */
  STRIDE_STEP,
  STRIDE_PHASE,
  STRIDE_TURN,
};

/* The next such moment after the lens's, or 0 if none has arrived. The end of the run is always
 * one. Entering a phase is a beat only if `phase_beats`. */
uint32_t navigate_forward(struct lens lens, enum stride stride, bool phase_beats);

/* The start of the run, 0, is always one. */
uint32_t navigate_back(struct lens lens, enum stride stride, bool phase_beats);

bool navigate_is_beat(struct lens lens, bool phase_beats);

/* Nothing that is shown happens in this turn, so that all its phases make one beat. */
bool navigate_is_in_quiet_turn(struct lens lens);

#endif
