/* One callback, or one request, and all that it led to. */
#ifndef MODEL_STRAND_H
#define MODEL_STRAND_H

#include "model/state.h"

struct strand {
  uint32_t root;
  GByteArray *members; /* by occurrence, from the root on */
  GArray *steps;       /* the user's among them, as struct step_start */
  uint32_t steps_seen; /* of the loop's */
  bool is_behind;      /* there was more to take in than is done at once */
  GByteArray *blocks;  /* of moments: whether each has any of the strand's. NULL in a live loop. */
};

struct strand *strand_new(const struct loop *loop, uint32_t root);
void strand_free(struct strand *strand);

/* Takes in what has happened since, as far as that can be done within a frame. */
void strand_extend(struct strand *strand, const struct loop *loop);

/* True of every occurrence if there is no strand. */
bool strand_has(const struct strand *strand, uint32_t id);
/* Whether the lens's moment is about a member of its strand, or lies within one. */
bool strand_has_moment(struct lens lens);

/* From a moment onwards, or back: the first that may be one of those. */
uint32_t strand_skip(struct lens lens, bool goes_back);

/* The step that received the request which led to this occurrence; or 0. */
uint32_t strand_request_of(const struct loop *loop, uint32_t id);

#endif
