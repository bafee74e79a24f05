#include "model/queues.h"

/* How far beyond the limit a queue is counted, so that a key costs the same in any run. */
enum { COUNTED_BEYOND_LIMIT = 30 };

struct entry {
  uint32_t id;
  uint32_t begun;  /* UINT32_MAX if it has not run */
  int lane_rank;   /* from here on: where it would be expected */
  int64_t in_lane; /* due time, or order of arrival */
};

/* Keeps the first `limit` entries of any number, in the order of compare_entries. */
struct selection {
  GArray *entries;
  uint32_t limit;
  bool is_full;
};

static int compare_expected(const struct entry *a, const struct entry *b) {
  if (a->lane_rank != b->lane_rank)
    return a->lane_rank - b->lane_rank;
  if (a->in_lane != b->in_lane)
    return a->in_lane < b->in_lane ? -1 : 1;
  return (a->id > b->id) - (a->id < b->id);
}

static int compare_entries(gconstpointer left, gconstpointer right) {
  const struct entry *a = left;
  const struct entry *b = right;
  if (a->begun != b->begun)
    return a->begun < b->begun ? -1 : 1;
  return compare_expected(a, b);
}

static struct selection new_selection(uint32_t limit) {
  return (struct selection){g_array_new(false, false, sizeof(struct entry)), MAX(limit, 1), false};
}

static const struct entry *entry_at(const struct selection *selection, uint32_t index) {
  return index < selection->entries->len ? &g_array_index(selection->entries, struct entry, index)
                                         : NULL;
}

static void sort_selection(struct selection *selection) {
  g_array_sort(selection->entries, compare_entries);
  if (selection->entries->len >= selection->limit) {
    g_array_set_size(selection->entries, selection->limit);
    selection->is_full = true;
  }
}

static void offer(struct selection *selection, struct entry entry) {
  if (selection->is_full && compare_entries(&entry, entry_at(selection, selection->limit - 1)) > 0)
    return;
  g_array_append_val(selection->entries, entry);
  if (selection->entries->len / 2 >= selection->limit)
    sort_selection(selection);
}

/* One that was cleared never took its turn, so it stands where it would have been expected. */
static void merge(struct listing *listing, struct selection *kept, struct selection *cleared) {
  sort_selection(kept);
  sort_selection(cleared);
  listing->ids = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t k = 0, c = 0; listing->ids->len < kept->limit;) {
    const struct entry *next_kept = entry_at(kept, k);
    const struct entry *next_cleared = entry_at(cleared, c);
    if (next_cleared && (!next_kept || compare_expected(next_cleared, next_kept) < 0))
      g_array_append_val(listing->ids, entry_at(cleared, c++)->id);
    else if (next_kept)
      g_array_append_val(listing->ids, entry_at(kept, k++)->id);
    else
      break;
  }
  g_array_unref(kept->entries);
  g_array_unref(cleared->entries);
}

void listing_clear(struct listing *listing) {
  g_clear_pointer(&listing->ids, g_array_unref);
}

/* How soon the loop will come to this queue. */
static int lane_rank(struct lens lens, enum queue lane) {
  if (LANE(lane) & LANES_MICRO) {
    bool in_job = model_occurrence(lens.model, state_running(lens))->queue == QUEUE_PROMISE;
    return (lane == QUEUE_PROMISE) == in_job ? -2 : -1;
  }
  int phase = (int)lens_moment(lens)->phase;
  return ((int)lane - phase + PHASE_COUNT) % PHASE_COUNT;
}

static bool is_beyond_counting(uint32_t counted, uint32_t limit) {
  return counted >= limit && counted - limit >= COUNTED_BEYOND_LIMIT;
}

static struct entry ready_entry(struct lens lens, uint32_t id, int rank) {
  const struct occurrence *occurrence = model_occurrence(lens.model, id);
  struct entry entry = {.id = id,
                        .begun = occurrence->begun ? occurrence->begun : UINT32_MAX,
                        .lane_rank = rank,
                        .in_lane = occurrence->ready};
  if (occurrence->lane == QUEUE_TIMERS)
    entry.in_lane = state_due_us(lens.model, id);
  else if (occurrence->lane == QUEUE_CLOSE)
    entry.in_lane = -entry.in_lane; /* libuv closes the last first */
  return entry;
}

/* The head of a long queue that does not run in order of arrival is found sooner among those that
 * went on to run. Offers those from `first_slot` on; or, if they are too few, nothing. */
static bool offer_upcoming(struct lens lens, enum queue lane, uint32_t first_slot,
                           struct selection *kept) {
  g_autoptr(GArray) head = g_array_new(false, false, sizeof(uint32_t));
  struct spans_search search = spans_present_by_departure(&lens.model->taken[lane], lens.at);
  for (uint32_t id; head->len < kept->limit && (id = spans_next(&search)) != 0;)
    if (state_shows(lens, id))
      g_array_append_val(head, id);
  if (head->len < kept->limit)
    return false;
  for (uint32_t i = 0; i < head->len; i++)
    if (model_occurrence(lens.model, g_array_index(head, uint32_t, i))->slot >= first_slot)
      offer(kept, ready_entry(lens, g_array_index(head, uint32_t, i), lane_rank(lens, lane)));
  return true;
}

static void select_ready(struct lens lens, enum queue lane, struct listing *listing,
                         struct selection *kept, struct selection *cleared) {
  int rank = lane_rank(lens, lane);
  struct spans_search search = spans_present(&lens.model->ready[lane], lens.at);
  bool may_stop = true;
  for (uint32_t id, counted = 0; (id = spans_next(&search)) != 0;) {
    const struct occurrence *occurrence = model_occurrence(lens.model, id);
    if (!state_shows(lens, id))
      continue;
    if (may_stop && is_beyond_counting(counted++, kept->limit)) {
      may_stop =
          queue_is_first_in_first_out(lane) || offer_upcoming(lens, lane, occurrence->slot, kept);
      listing->has_more_than_total = listing->has_more_than_total || may_stop;
      if (may_stop)
        return;
    }
    listing->total++;
    offer(occurrence->ended && !occurrence->begun ? cleared : kept, ready_entry(lens, id, rank));
  }
}

struct listing queues_ready(struct lens lens, unsigned lanes, uint32_t limit) {
  struct listing listing = {0};
  struct selection kept = new_selection(limit);
  struct selection cleared = new_selection(limit);
  for (enum queue lane = 0; lane < QUEUE_COUNT; lane++)
    if (lanes & LANE(lane))
      select_ready(lens, lane, &listing, &kept, &cleared);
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
      return;
    }
    if (!is_wanted)
      continue;
    listing->total++;
    bool is_timer = state_is_timer(lens.model, id);
    offer(selection, (struct entry){.id = id,
                                    .lane_rank = !is_timer,
                                    .in_lane = is_timer ? state_due_us(lens.model, id) : id});
  }
}

/* Looks at what waits for the given lanes and, if `ready_lanes` has any, at what is ready there. */
static struct listing select_outstanding(struct lens lens, unsigned lanes, unsigned ready_lanes,
                                         filter *wanted, uint32_t limit) {
  struct listing listing = {0};
  struct selection selection = new_selection(limit);
  struct selection none = new_selection(limit);
  for (enum queue lane = 0; lane < QUEUE_COUNT; lane++) {
    if (lanes & LANE(lane))
      select_from(lens, &lens.model->waiting[lane], false, wanted, &listing, &selection);
    if (ready_lanes & LANE(lane))
      select_from(lens, &lens.model->ready[lane], true, wanted, &listing, &selection);
  }
  merge(&listing, &selection, &none);
  return listing;
}

static bool is_waiting(struct lens lens, uint32_t id, bool is_ready) {
  const struct occurrence *occurrence = model_occurrence(lens.model, id);
  if (state_shows(lens, id)) /* one that was never seen to wait is scheduled only in name */
    return !is_ready &&
           !(occurrence->is_inferred && occurrence->begun == occurrence->scheduled + 1);
  return occurrence->is_stand_in;
}

struct listing queues_waiting(struct lens lens, unsigned lanes, uint32_t limit) {
  unsigned hiding = lanes & (LANE(QUEUE_TIMERS) | LANE(QUEUE_POLL));
  if (lanes & LANE(QUEUE_POLL))
    hiding |= LANE(QUEUE_PENDING);
  return select_outstanding(lens, lanes, lens.internals ? 0 : hiding, is_waiting, limit);
}

static bool keeps_alive(struct lens lens, uint32_t id, bool is_ready) {
  (void)is_ready;
  return state_is_referenced(lens, id);
}

struct listing queues_keeping_alive(struct lens lens, uint32_t limit) {
  return select_outstanding(lens, LANES_MACRO, LANES_MACRO, keeps_alive, limit);
}
