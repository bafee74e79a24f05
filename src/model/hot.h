/* Where a step's time went, from its line steps and its samples; and which steps are slow. */
#ifndef MODEL_HOT_H
#define MODEL_HOT_H

#include "model/state.h"

struct hot_spot {
  uint32_t moment;                        /* at which it was there; 0 if that is nowhere known */
  struct sample sample;                   /* taken then; or all zeros */
  int64_t spent_us;                       /* on that line */
  int64_t loading_us, runtime_loading_us; /* of the whole step */
};

/* NULL unless that moment is one. */
const struct sample *hot_sample_at(const struct loop *loop, uint32_t moment);

/* With `skips_loading`, the time that went to loading modules counts for no line. */
struct hot_spot hot_spot_of(const struct loop *loop, uint32_t id, bool skips_loading);

/* Whether the step comes before the first of the user's that the loop itself has called. */
bool hot_is_start_up(const struct loop *loop, uint32_t id);

/* The slowest of the steps that are faster than `after`, or with 0 of all; or 0. A package's are
 * among them. */
uint32_t hot_next_slowest(const struct loop *loop, uint32_t after);

#endif
