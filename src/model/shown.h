/* How much of a live loop one viewer has shown. A callback that is claimed after it has been on the
 * screen as internal stays so in those moments, so that going back gives the same screen. */
#ifndef MODEL_SHOWN_H
#define MODEL_SHOWN_H

#include "model/loop.h"

/* All zeros: nothing yet. */
struct shown {
  uint32_t until;
  uint32_t claims_seen;
  GHashTable *late_claims; /* occurrence → the first moment that had not been shown */
};

/* Call it when events have come, and before `moment` is shown. */
void shown_extend(struct shown *shown, const struct loop *loop, uint32_t moment);
void shown_clear(struct shown *shown);

/* The moment from which the occurrence counts as claimed, or 0 if it was claimed in time. */
uint32_t shown_late_claim(const struct shown *shown, uint32_t id);

#endif
