/* What is in each queue, and what waits, at one moment. */
#ifndef MODEL_QUEUES_H
#define MODEL_QUEUES_H

#include "model/state.h"

/* A set of queues. */
#define QUEUE_SET(queue) (1U << (queue))
#define QUEUES_MICRO (QUEUE_SET(QUEUE_NEXT_TICK) | QUEUE_SET(QUEUE_PROMISE))
#define QUEUES_MACRO (QUEUE_SET(QUEUE_PROCESS) - QUEUE_SET(QUEUE_TIMERS))
#define QUEUES_ALL (QUEUES_MICRO | QUEUES_MACRO)

/* The microtask queues and those of the phases, in the order in which they are listed. */
enum { QUEUES_LISTED = 9 };
extern const enum queue queues_in_order[QUEUES_LISTED];

/* The set that a view shows as one with this queue. */
unsigned queues_grouped(enum level level, enum queue queue);

#define LISTING_UNLIMITED UINT32_MAX

struct listing {
  GArray *ids;    /* the first few, as uint32_t */
  uint32_t total; /* of all; counting stops at some point beyond the limit */
  bool has_more_than_total;
  bool is_partial; /* some were left out, or not looked at */
};

void listing_clear(struct listing *listing);
typedef struct listing listing_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(listing_t, listing_clear)

static inline uint32_t listing_id(const struct listing *listing, uint32_t index) {
  return index < listing->ids->len ? g_array_index(listing->ids, uint32_t, index) : 0;
}

/* In the order in which they run. */
struct listing queues_ready(struct lens lens, unsigned queues, uint32_t limit);

/* Of the timers that are counted, the soonest come first. Without internals, a stand-in waits here
 * for as long as it is hidden. */
struct listing queues_waiting(struct lens lens, unsigned queues, uint32_t limit);

/* What keeps the process alive, Node's own included. */
struct listing queues_keeping_alive(struct lens lens, unsigned queues, uint32_t limit);

#endif
