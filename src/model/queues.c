#include "model/queues.h"

/* How far beyond the limit a queue is counted, so that a key costs the same in any run. */
enum { COUNTED_BEYOND_LIMIT = 30 };

const enum queue queues_in_order[QUEUES_LISTED] = {QUEUE_NEXT_TICK, QUEUE_PROMISE, QUEUE_TIMERS,
                                                   QUEUE_PENDING,   QUEUE_IDLE,    QUEUE_PREPARE,
                                                   QUEUE_POLL,      QUEUE_CHECK,   QUEUE_CLOSE};

unsigned queues_grouped(enum level level, enum queue queue) {
  if (level == LEVEL_PHASES || !(QUEUE_SET(queue) & QUEUES_ALL))
    return QUEUE_SET(queue);
  return level == LEVEL_BASIC              ? QUEUES_ALL
         : QUEUE_SET(queue) & QUEUES_MICRO ? QUEUES_MICRO
                                           : QUEUES_MACRO;
}

struct candidate {
  uint32_t id;
  uint32_t begun;   /* UINT32_MAX if it has not run */
  int queue_rank;   /* from here on: where it would be expected */
  int64_t in_queue; /* due time, or order of arrival */
};

/* Keeps the first `limit` candidates of any number, in the order of compare_candidates. */
struct selection {
  GArray *candidates;
  uint32_t limit;
  bool is_full;
};

static int compare_expected(const struct candidate *a, const struct candidate *b) {
  if (a->queue_rank != b->queue_rank)
    return a->queue_rank - b->queue_rank;
  if (a->in_queue != b->in_queue)
    return a->in_queue < b->in_queue ? -1 : 1;
  return (a->id > b->id) - (a->id < b->id);
}

static int compare_candidates(gconstpointer left, gconstpointer right) {
  const struct candidate *a = left;
  const struct candidate *b = right;
  if (a->begun != b->begun)
    return a->begun < b->begun ? -1 : 1;
  return compare_expected(a, b);
}

static struct selection new_selection(uint32_t limit) {
  return (struct selection){g_array_new(false, false, sizeof(struct candidate)), MAX(limit, 1),
                            false};
}

static const struct candidate *candidate_at(const struct selection *selection, uint32_t index) {
  return index < selection->candidates->len
             ? &g_array_index(selection->candidates, struct candidate, index)
             : NULL;
}

static void sort_selection(struct selection *selection) {
  g_array_sort(selection->candidates, compare_candidates);
  if (selection->candidates->len >= selection->limit) {
    g_array_set_size(selection->candidates, selection->limit);
    selection->is_full = true;
  }
}

static void offer(struct selection *selection, struct candidate candidate) {
  if (selection->is_full &&
      compare_candidates(&candidate, candidate_at(selection, selection->limit - 1)) > 0)
    return;
  g_array_append_val(selection->candidates, candidate);
  if (selection->candidates->len / 2 >= selection->limit)
    sort_selection(selection);
}

/* One that was cleared never took its turn, so it stands where it would have been expected. */
static void merge(struct listing *listing, struct selection *kept, struct selection *cleared) {
  sort_selection(kept);
  sort_selection(cleared);
  listing->ids = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t k = 0, c = 0; listing->ids->len < kept->limit;) {
    const struct candidate *next_kept = candidate_at(kept, k);
    const struct candidate *next_cleared = candidate_at(cleared, c);
    if (next_cleared && (!next_kept || compare_expected(next_cleared, next_kept) < 0))
      g_array_append_val(listing->ids, candidate_at(cleared, c++)->id);
    else if (next_kept)
      g_array_append_val(listing->ids, candidate_at(kept, k++)->id);
    else
      break;
  }
  listing->is_partial = listing->is_partial || listing->total > listing->ids->len;
  g_array_unref(kept->candidates);
  g_array_unref(cleared->candidates);
}

void listing_clear(struct listing *listing) {
  g_clear_pointer(&listing->ids, g_array_unref);
}

/* How soon the loop will come to this queue. */
static int queue_rank(struct lens lens, enum queue queue) {
  if (QUEUE_SET(queue) & QUEUES_MICRO) {
    bool in_job = loop_occurrence(lens.loop, state_running(lens))->queue == QUEUE_PROMISE;
    return (queue == QUEUE_PROMISE) == in_job ? -2 : -1;
  }
  int phase = (int)lens_moment(lens)->phase;
  return ((int)queue - phase + PHASE_COUNT) % PHASE_COUNT;
}

static bool is_beyond_counting(uint32_t counted, uint32_t limit) {
  return counted >= limit && counted - limit >= COUNTED_BEYOND_LIMIT;
}

static struct candidate ready_candidate(struct lens lens, uint32_t id, int rank) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  struct candidate candidate = {.id = id,
                                .begun = occurrence->begun ? occurrence->begun : UINT32_MAX,
                                .queue_rank = rank,
                                .in_queue = occurrence->ready};
  if (occurrence->ready_queue == QUEUE_TIMERS)
    candidate.in_queue = state_due_us(lens.loop, id);
  else if (occurrence->ready_queue == QUEUE_CLOSE)
    candidate.in_queue = -candidate.in_queue; /* libuv closes the last first */
  return candidate;
}

/* The head of a long queue that does not run in order of arrival is found sooner among those that
 * went on to run. Offers those from `first_slot` on; or, if they are too few, nothing. */
static bool offer_upcoming(struct lens lens, enum queue queue, uint32_t first_slot,
                           struct selection *kept) {
  g_autoptr(GArray) head = g_array_new(false, false, sizeof(uint32_t));
  struct spans_search search = spans_present_by_departure(&lens.loop->taken[queue], lens.at);
  for (uint32_t id; head->len < kept->limit && (id = spans_next(&search)) != 0;)
    if (state_shows(lens, id))
      g_array_append_val(head, id);
  if (head->len < kept->limit)
    return false;
  for (uint32_t i = 0; i < head->len; i++)
    if (loop_occurrence(lens.loop, g_array_index(head, uint32_t, i))->slot >= first_slot)
      offer(kept, ready_candidate(lens, g_array_index(head, uint32_t, i), queue_rank(lens, queue)));
  return true;
}

static void select_ready(struct lens lens, enum queue queue, struct listing *listing,
                         struct selection *kept, struct selection *cleared) {
  int rank = queue_rank(lens, queue);
  struct spans_search search = spans_present(&lens.loop->ready[queue], lens.at);
  bool may_stop = true;
  for (uint32_t id, counted = 0; (id = spans_next(&search)) != 0;) {
    const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
    if (!state_shows(lens, id))
      continue;
    if (may_stop && is_beyond_counting(counted++, kept->limit)) {
      may_stop =
          queue_is_first_in_first_out(queue) || offer_upcoming(lens, queue, occurrence->slot, kept);
      listing->has_more_than_total = listing->has_more_than_total || may_stop;
      if (may_stop)
        return;
    }
    listing->total++;
    offer(occurrence->ended && !occurrence->begun ? cleared : kept,
          ready_candidate(lens, id, rank));
  }
}

struct listing queues_ready(struct lens lens, unsigned queues, uint32_t limit) {
  struct listing listing = {0};
  struct selection kept = new_selection(limit);
  struct selection cleared = new_selection(limit);
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
    if (queues & QUEUE_SET(queue))
      select_ready(lens, queue, &listing, &kept, &cleared);
  merge(&listing, &kept, &cleared);
  return listing;
}

typedef bool filter(struct lens lens, uint32_t id, bool is_ready);

static void select_from(struct lens lens, const struct spans *place, bool is_ready, filter *wanted,
                        struct listing *listing, struct selection *selection) {
  struct spans_search search = spans_present(place, lens.at);
  for (uint32_t id, counted = 0; (id = spans_next(&search)) != 0;) {
    bool is_wanted = wanted(lens, id, is_ready);
    /* A long queue is not searched to its end for the odd stand-in. */
    if ((is_wanted || is_ready) && is_beyond_counting(counted++, selection->limit)) {
      listing->has_more_than_total = listing->has_more_than_total || is_wanted;
      listing->is_partial = true;
      return;
    }
    if (!is_wanted)
      continue;
    listing->total++;
    bool is_timer = state_is_timer(lens.loop, id);
    offer(selection, (struct candidate){.id = id,
                                        .queue_rank = !is_timer,
                                        .in_queue = is_timer ? state_due_us(lens.loop, id) : id});
  }
}

/* Looks at what waits for the given queues and, if `ready_queues` has any, at what is ready there.
 */
static struct listing select_outstanding(struct lens lens, unsigned queues, unsigned ready_queues,
                                         filter *wanted, uint32_t limit) {
  struct listing listing = {0};
  struct selection selection = new_selection(limit);
  struct selection none = new_selection(limit);
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
    if (queues & QUEUE_SET(queue))
      select_from(lens, &lens.loop->waiting[queue], false, wanted, &listing, &selection);
    if (ready_queues & QUEUE_SET(queue))
      select_from(lens, &lens.loop->ready[queue], true, wanted, &listing, &selection);
  }
  merge(&listing, &selection, &none);
  return listing;
}

static bool is_waiting(struct lens lens, uint32_t id, bool is_ready) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  if (state_shows(lens, id))
    return !is_ready && state_was_seen_to_wait(lens.loop, id);
  return occurrence->is_stand_in;
}

struct listing queues_waiting(struct lens lens, unsigned queues, uint32_t limit) {
  unsigned hiding = queues & (QUEUE_SET(QUEUE_TIMERS) | QUEUE_SET(QUEUE_POLL));
  if (queues & QUEUE_SET(QUEUE_POLL))
    hiding |= QUEUE_SET(QUEUE_PENDING);
  return select_outstanding(lens, queues, lens.internals ? 0 : hiding, is_waiting, limit);
}

static bool keeps_alive(struct lens lens, uint32_t id, bool is_ready) {
  (void)is_ready;
  return state_is_referenced(lens, id) && !loop_occurrence(lens.loop, id)->is_passive;
}

struct listing queues_keeping_alive(struct lens lens, unsigned queues, uint32_t limit) {
  return select_outstanding(lens, queues, queues, keeps_alive, limit);
}
