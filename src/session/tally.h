/* Counts a run against its limits. */
#ifndef SESSION_TALLY_H
#define SESSION_TALLY_H

#include "model/model.h"

struct tally {
  uint64_t events, callbacks, output_bytes, loops, steps;
  bool is_live; /* it is shown as it runs */
};

void tally_count(struct tally *tally, const struct event *event);
/* If the event, which `model` has yet to get, starts a step: counts that, and returns true. */
bool tally_count_step(struct tally *tally, const struct model *model, const struct event *event,
                      bool internals);

/* The fixed limit that has been passed, if any. */
enum cut_reason tally_limit_passed(const struct tally *tally);

#endif
