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
 * one. */
uint32_t navigate_forward(struct lens lens, enum stride stride);

/* The start of the run, 0, is always one. */
uint32_t navigate_back(struct lens lens, enum stride stride);

/* Of those that a move by steps stops at. */
uint32_t navigate_steps_begun(struct lens lens);

/* In the view of phases, a stretch of empty ones is a single beat, with the phase that ends it. */
bool navigate_is_beat(struct lens lens);

/* The phases in which nothing was told, just before the one that the lens's moment starts. */
struct stretch {
  uint32_t first, count; /* a moment, and how many */
  bool is_long;          /* too long to count */
};

struct stretch navigate_stretch_before(struct lens lens);

#endif
