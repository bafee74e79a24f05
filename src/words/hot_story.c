#include "words/hot_story.h"

#include "runtime/runtimes.h"
#include "words/text.h"
#include "words/trace.h"

struct label hot_story_step(const struct loop *loop, uint32_t id) {
  struct sample sample = loop_occurrence(loop, id)->is_users ? (struct sample){0}
                                                             : hot_spot_of(loop, id, false).sample;
  if (!sample.path)
    return label_with_place(loop, id);
  return label_format("%s%s", *sample.function ? "a package's " : "a package at ",
                      label_of_package(&sample).text);
}

/* `hash (app.js:5)`. The spot must have a moment. */
static struct label place_of(const struct loop *loop, struct hot_spot spot) {
  struct cause top = {.frame = loop_own_frame(loop, loop_moment(loop, spot.moment)->frame),
                      .moment = spot.moment};
  struct label place = label_of_place(loop, loop_frame(loop, top.frame)->site);
  if (spot.sample.path)
    return label_format("%s%s%s", label_of_package(&spot.sample).text,
                        *place.text ? ", called from " : "", place.text);
  return *place.text ? label_format("%s (%s)", trace_function(loop, &top).text, place.text)
                     : label_format("%s", runtimes[loop->runtime]->own_code);
}

static bool is_after(struct hot_spot spot) {
  return spot.sample.flags & SAMPLE_IS_AFTER;
}

char *hot_story_where(const struct loop *loop, struct hot_spot spot) {
  if (!spot.moment)
    return NULL;
  return g_strdup_printf("About %s of it went to %s%s.", text_duration(spot.spent_us).text,
                         is_after(spot) ? "a call at, or just before, " : "",
                         place_of(loop, spot).text);
}

char *hot_story_sample(struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t id = state_running(lens);
  struct hot_spot spot = {.moment = lens.at,
                          .sample = *loop_sample(loop, lens_moment(lens)->subject)};
  uint64_t age_us = lens_moment(lens)->time_us - loop_time(loop, loop_occurrence(loop, id)->begun);
  return g_strdup_printf("%s has kept the loop for %s, and is %s %s.",
                         state_shows(lens, id) || !spot.sample.path
                             ? label_at(lens, id).text
                             : label_format("A package's %s", label_of_resource(loop, id)).text,
                         text_duration((int64_t)age_us).text,
                         is_after(spot) ? "just back from a long call, in" : "in",
                         place_of(loop, spot).text);
}
