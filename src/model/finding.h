/* Something notable that was observed in a run. */
#ifndef MODEL_FINDING_H
#define MODEL_FINDING_H

#include "model/hot.h"

/* Worst first. */
enum finding_kind {
  FINDING_UNHANDLED,
  FINDING_NEVER_RESUMED,
  FINDING_BLOCKED,
  FINDING_STARVED,
  FINDING_POOL_FULL,
  FINDING_KEEPS_ALIVE,
  FINDING_KIND_COUNT
};

#define FINDING_KIND_NAMES "unhandled, never-resumed, blocked, starved, pool-full and keeps-alive"

/* The worst of those of one kind at one line. */
struct finding {
  enum finding_kind kind;
  const struct loop *loop;
  uint32_t count;
  bool may_be_more;
  uint32_t id;            /* the occurrence that it is about; of a rejection, the note */
  uint32_t moment, frame; /* at which to see it; the stack at its line then, or 0 */
  uint32_t site;          /* its line, unless that is in a package */
  struct hot_spot spot;   /* of a long step; without one, its line is only that of its callback */
  int64_t us;             /* for how long the loop was kept, or the job queued */
  int64_t weight;         /* which orders those of one kind, the greatest first */
  uint32_t steps;         /* how many microtasks starved it */
  struct victim {
    uint32_t id;
    int64_t waited_us; /* 0 if it is not known since when */
  } victim;
};

#endif
