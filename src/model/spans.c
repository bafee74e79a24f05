#include "model/spans.h"

#include "base/sorted.h"

enum { GROUP_BITS = 4, GROUP_SIZE = 1 << GROUP_BITS };
#define STILL_THERE UINT32_MAX

struct arrival {
  uint32_t id, moment;
};

static uint32_t *departures(const struct spans *spans, int level) {
  return &g_array_index(spans->departures[level], uint32_t, 0);
}

void spans_init(struct spans *spans) {
  spans->arrivals = g_array_new(false, false, sizeof(struct arrival));
  for (int level = 0; level < SPANS_LEVELS; level++)
    spans->departures[level] = g_array_new(false, false, sizeof(uint32_t));
}

void spans_clear(struct spans *spans) {
  g_array_unref(spans->arrivals);
  for (int level = 0; level < SPANS_LEVELS; level++)
    g_array_unref(spans->departures[level]);
}

uint32_t spans_arrive(struct spans *spans, uint32_t id, uint32_t moment) {
  uint32_t slot = spans->arrivals->len;
  g_array_append_vals(spans->arrivals, &(struct arrival){id, moment}, 1);
  /* A group that is not yet full counts as occupied, which spares a walk up the tree per stay. */
  for (int level = 0; level < SPANS_LEVELS; level++) {
    if (slot >> (level * GROUP_BITS) < spans->departures[level]->len)
      break;
    g_array_append_vals(spans->departures[level], &(uint32_t){STILL_THERE}, 1);
  }
  return slot;
}

void spans_depart(struct spans *spans, uint32_t slot, uint32_t moment) {
  for (int level = 0; level < SPANS_LEVELS; level++, slot >>= GROUP_BITS) {
    departures(spans, level)[slot] = moment;
    uint32_t first = slot & ~(uint32_t)(GROUP_SIZE - 1);
    if (first + GROUP_SIZE > spans->departures[level]->len)
      return;
    for (uint32_t i = first + GROUP_SIZE; i > first && moment != STILL_THERE; i--)
      moment = MAX(moment, departures(spans, level)[i - 1]);
    if (moment == STILL_THERE)
      return;
  }
}

struct spans_search spans_present(const struct spans *spans, uint32_t moment) {
  uint32_t end = count_up_to(spans->arrivals, offsetof(struct arrival, moment), moment);
  return (struct spans_search){.spans = spans, .moment = moment, .end = end};
}

/* Seen in a mirror, leaving is arriving and an early arrival is a late departure. */
static uint32_t mirrored(uint32_t moment) {
  return STILL_THERE - 1 - moment;
}

void spans_add_finished(struct spans *spans, uint32_t id, uint32_t arrival, uint32_t departure) {
  spans_depart(spans, spans_arrive(spans, id, departure), mirrored(arrival));
}

struct spans_search spans_present_by_departure(const struct spans *spans, uint32_t moment) {
  return (struct spans_search){.spans = spans,
                               .moment = mirrored(moment) - 1,
                               .slot = spans_present(spans, moment).end,
                               .end = spans->arrivals->len};
}

uint32_t spans_next(struct spans_search *search) {
  const struct spans *spans = search->spans;
  while (search->slot < search->end) {
    uint32_t slot = search->slot;
    if (departures(spans, 0)[slot] > search->moment) {
      search->slot++;
      return g_array_index(spans->arrivals, struct arrival, slot).id;
    }
    int level = 0; /* the largest group around this slot that has all gone */
    while (level + 1 < SPANS_LEVELS &&
           departures(spans, level + 1)[slot >> ((level + 1) * GROUP_BITS)] <= search->moment)
      level++;
    search->slot = ((slot >> (level * GROUP_BITS)) + 1) << (level * GROUP_BITS);
  }
  return 0;
}
