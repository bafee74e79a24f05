/* Finds what is notable in a run. */
#ifndef MODEL_FINDINGS_H
#define MODEL_FINDINGS_H

#include "model/finding.h"

/* Of all the run's loops, as struct finding, worst first. Of what is left in each queue, no more
 * than `limit` are looked at. The caller frees the array. */
GArray *findings_of(const struct loop *any, uint32_t limit);

const char *finding_kind_name(enum finding_kind kind);

/* The user's awaits that wait at the lens's moment, as occurrences: first those that are not just
 * waiting for another of them. The caller frees the array. */
GArray *findings_waiting_awaits(struct lens lens, uint32_t limit, bool *may_be_more);

/* Whether the program ran out of work, as against being ended. */
bool findings_ended_by_itself(const struct loop *loop);

#endif
