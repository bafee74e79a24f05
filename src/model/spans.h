/* Who was in one place, such as a queue, at any moment. Stays are kept in the order of arrival,
 * under a tree of their latest departures, so that a search passes over those long gone in a few
 * strides. */
#ifndef MODEL_SPANS_H
#define MODEL_SPANS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { SPANS_LEVELS = 8 };

struct spans {
  GArray *arrivals; /* occurrence and moment */
  GArray
      *departures[SPANS_LEVELS]; /* level 0 has each stay's; each level above, its group's last */
};

void spans_init(struct spans *spans);
void spans_clear(struct spans *spans);

/* Returns the slot, with which the stay is ended. */
uint32_t spans_arrive(struct spans *spans, uint32_t id, uint32_t moment);
void spans_depart(struct spans *spans, uint32_t slot, uint32_t moment);

struct spans_search {
  const struct spans *spans;
  uint32_t moment, slot, end;
};

struct spans_search spans_present(const struct spans *spans, uint32_t moment);
/* Spans that are only ever used with these two are searched in the order of departure. */
void spans_add_finished(struct spans *spans, uint32_t id, uint32_t arrival, uint32_t departure);
struct spans_search spans_present_by_departure(const struct spans *spans, uint32_t moment);

/* 0 after the last. */
uint32_t spans_next(struct spans_search *search);

#endif
