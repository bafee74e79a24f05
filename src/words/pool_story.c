#include "words/pool_story.h"

#include "words/text.h"

enum { MOST_SORTS_NAMED = 3, NOTICEABLE_QUEUE_US = 1000, MOST_HOPS_TO_TRIP = 4 };

struct label pool_story_name(const struct loop *loop, uint32_t id) {
  struct label call = label_of_scheduler(loop, id);
  struct label place = label_of_place(loop, loop_origin_of(loop, id)->site);
  const char *name = *call.text ? call.text : label_of_resource(loop, id);
  return *place.text ? label_format("%s (%s)", name, place.text) : label_format("%s", name);
}

/* Jobs from one line. */
struct sort {
  uint32_t first, count;
  int64_t held_us;
};

static int longest_first(gconstpointer left, gconstpointer right) {
  const struct sort *a = left;
  const struct sort *b = right;
  return (a->held_us < b->held_us) - (a->held_us > b->held_us);
}

static GArray *sorts_of_holders(const struct loop *loop, const struct pool_job *job) {
  g_autoptr(GArray) holders = pool_holders(loop, job);
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  GArray *sorts = g_array_new(false, false, sizeof(struct sort));
  for (uint32_t i = 0; i < holders->len; i++) {
    uint32_t id = g_array_index(holders, uint32_t, i);
    gpointer site = GUINT_TO_POINTER(loop_origin_of(loop, id)->site);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, site));
    if (place == 0) {
      place = g_array_append_vals(sorts, &(struct sort){.first = id}, 1)->len;
      g_hash_table_insert(places, site, GUINT_TO_POINTER(place));
    }
    const struct pool_job *other = pool_job_of(loop, id);
    struct sort *sort = &g_array_index(sorts, struct sort, place - 1);
    sort->count++;
    sort->held_us +=
        MIN(other->ended_us, job->started_us) - MAX(other->started_us, job->submitted_us);
  }
  g_array_sort(sorts, longest_first);
  return sorts;
}

void pool_story_holders(GString *text, const struct loop *loop, const struct pool_job *job) {
  g_autoptr(GArray) sorts = sorts_of_holders(loop, job);
  g_string_append_printf(text, "The pool has %u thread%s", loop->pool_threads,
                         loop->pool_threads == 1 ? "" : "s");
  for (uint32_t i = 0; i < MIN(sorts->len, MOST_SORTS_NAMED); i++) {
    const struct sort *sort = &g_array_index(sorts, struct sort, i);
    g_string_append_printf(text, "%s%u job%s of %s",
                           i == 0                ? ", held meanwhile by "
                           : i + 1 == sorts->len ? " and "
                                                 : ", ",
                           sort->count, sort->count == 1 ? "" : "s",
                           pool_story_name(loop, sort->first).text);
  }
  g_string_append(text, sorts->len > MOST_SORTS_NAMED ? " and others." : ".");
}

/* The user's code may hear of the last trip only through a promise or a tick. */
static uint32_t last_trip_before(const struct loop *loop, uint32_t id) {
  for (int hops = 0; hops < MOST_HOPS_TO_TRIP && !pool_job_of(loop, id); hops++) {
    const struct occurrence *step = loop_occurrence(loop, id);
    bool is_microtask = step->queue == QUEUE_NEXT_TICK || step->queue == QUEUE_PROMISE;
    id = is_microtask ? state_running((struct lens){.loop = loop, .at = step->ready}) : 0;
    if (loop_occurrence(loop, id)->is_users)
      return 0;
  }
  return id;
}

void pool_story_trips(GString *text, const struct loop *loop, uint32_t id) {
  const struct pool_job *worst = NULL;
  int64_t queued_us = 0;
  int64_t worked_us = 0;
  uint32_t trips = 0;
  id = last_trip_before(loop, id);
  for (const struct pool_job *job; trips < STATE_LONGEST_WALK && (job = pool_job_of(loop, id));) {
    int64_t wait_us = job->had_to_queue ? job->started_us - job->submitted_us : 0;
    if (wait_us >= (worst ? worst->started_us - worst->submitted_us : NOTICEABLE_QUEUE_US))
      worst = job;
    queued_us += wait_us;
    worked_us += job->ended_us - job->started_us;
    trips++;
    id = loop_occurrence(loop, id)->previous;
    id = loop_occurrence(loop, id)->is_users ? 0 : id;
  }
  if (trips == 0)
    return;
  g_string_append(text, trips == 1 ? "Its job" : label_format("Its %u jobs", trips).text);
  if (worst)
    g_string_append_printf(text, " queued for a thread for %s, and", text_duration(queued_us).text);
  g_string_append_printf(text, " worked for %s%s", text_duration(worked_us).text,
                         worst ? ". " : " on a thread of the pool.");
  if (worst)
    pool_story_holders(text, loop, worst);
  g_string_append_c(text, '\n');
}
