#include "words/answers.h"

#include "model/queues.h"
#include "model/stalls.h"
#include "model/strand.h"
#include "words/alive.h"
#include "words/hot_story.h"
#include "words/label.h"
#include "words/pool_story.h"
#include "words/reason.h"
#include "words/text.h"

enum { MOST_OVERTAKERS = 6 };

static struct duration_text time_of(const struct loop *loop, uint32_t moment) {
  return text_duration((int64_t)loop_time(loop, moment));
}

static void append_line(GString *text, char *line) {
  if (line)
    g_string_append_printf(text, "%s\n", line);
  g_free(line);
}

static void describe_scheduling(GString *text, struct lens lens, uint32_t id) {
  const struct loop *loop = lens.loop;
  uint32_t first = state_first_trip(loop, id);
  uint32_t parent = state_parent(lens, id);
  struct label place = label_of_place(loop, loop_origin_of(loop, id)->site);
  bool is_direct = loop_occurrence(loop, first)->parent == parent;
  if (!state_was_seen_to_wait(loop, first)) {
    g_string_append_printf(text,
                           "It was not seen to wait: the runtime called it as its I/O came%s%s.\n",
                           *place.text ? ", on behalf of " : "", place.text);
    return;
  }
  g_string_append_printf(
      text, "Scheduled by %s%s%s%s, at %s.\n", parent && !is_direct ? "the runtime, for " : "",
      parent ? label_of_step(loop, parent).text : "the runtime", *place.text ? " from " : "",
      place.text, time_of(loop, loop_occurrence(loop, first)->scheduled).text);
  pool_story_trips(text, loop, id);
  const struct occurrence *step = loop_occurrence(loop, id);
  if (!step->ready)
    g_string_append(text,
                    "When it became ready cannot be observed; by inference, just before it ran.\n");
  else
    g_string_append_printf(
        text, "Ready in the %s %s %s%s.\n", label_of_queue(lens, step->ready_queue).text,
        step->ready == step->scheduled ? "at once, at" : "at",
        text_duration(state_due_us(loop, id)).text, step->is_inferred ? " (inferred)" : "");
}

static const char *why_ahead(const struct loop *loop, uint32_t ahead, uint32_t id) {
  const struct occurrence *other = loop_occurrence(loop, ahead);
  const struct occurrence *step = loop_occurrence(loop, id);
  if (other->begun < step->ready)
    return "it was running, and nothing interrupts a callback";
  if (other->queue == step->queue)
    return "it was ahead in the same queue";
  if (other->queue == QUEUE_PROCESS)
    return "Node calls such a handler at once";
  if (!(QUEUE_SET(other->queue) & QUEUES_MICRO))
    return QUEUE_SET(step->queue) & QUEUES_MICRO ? "Node skipped the drain before it"
                                                 : "the loop came to it first";
  if (!(QUEUE_SET(step->queue) & QUEUES_MICRO))
    return "microtasks go first";
  return other->queue == QUEUE_NEXT_TICK ? "ticks go before promise jobs"
                                         : "the promise queue is emptied once it is begun";
}

static void describe_overtakers(GString *text, struct lens lens, uint32_t id) {
  const struct occurrence *step = loop_occurrence(lens.loop, id);
  if (!step->ready)
    return;
  const GArray *steps = state_steps(lens);
  uint32_t first = state_steps_begun(lens_at(lens, step->ready));
  first -= state_shows(lens, state_running(lens_at(lens, step->ready)));
  uint32_t end = state_steps_begun(lens_at(lens, step->begun)) - 1;
  /* It may be a package's, or have ended before the loop saw that this one was due. */
  uint32_t blocker = state_blocker(lens.loop, id);
  bool is_listed = state_shows(lens, blocker) && first < end &&
                   loop_occurrence(lens.loop, blocker)->begun >=
                       loop_occurrence(lens.loop, state_step_id(steps, first))->begun;
  g_string_append(text, first < end || blocker ? "\nWhile it was ready, these ran:\n"
                                               : "\nNothing ran ahead of it once it was ready.\n");
  if (blocker && !is_listed)
    g_string_append_printf(text, "  %s: it ran for %s, and nothing interrupts a callback\n",
                           hot_story_step(lens.loop, blocker).text,
                           text_duration((int64_t)state_duration_us(lens.loop, blocker)).text);
  for (uint32_t i = first; i < end && i < first + MOST_OVERTAKERS; i++) {
    uint32_t ahead = state_step_id(steps, i);
    g_string_append_printf(text, "  %s: %s\n", label_of_step(lens.loop, ahead).text,
                           why_ahead(lens.loop, ahead, id));
  }
  if (end > first + MOST_OVERTAKERS)
    g_string_append_printf(text, "  and %u more\n", end - first - MOST_OVERTAKERS);
}

static void describe_request(GString *text, struct lens lens, uint32_t id) {
  uint32_t request = strand_request_of(lens.loop, id);
  uint32_t named = request ? request : id;
  if (!state_title(lens, named))
    return;
  g_autofree char *description = alive_describe(lens, named);
  g_string_append_printf(text, "%s %s.\n", named == id ? "It is for" : "It follows from",
                         description);
}

char *answer_why(struct lens lens) {
  uint32_t id = state_present_step(lens);
  if (id == 0)
    return g_strdup("No callback has run yet.");
  const struct loop *loop = lens.loop;
  const struct occurrence *step = loop_occurrence(loop, id);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s ran at %s%s%s, for %s.\n", label_of_step(loop, id).text,
                  time_of(loop, step->begun).text, lens.level == LEVEL_PHASES ? ", in phase " : "",
                  lens.level == LEVEL_PHASES ? phase_name(loop_moment(loop, step->begun)->phase)
                                             : "",
                  text_duration((int64_t)state_duration_us(loop, id)).text);
  describe_request(text, lens, id);
  append_line(text, reason_for_step(lens, id));
  append_line(text, reason_for_lateness(loop, id));
  append_line(text, reason_for_race(lens, id));
  if (state_duration_us(loop, id) >= STALL_US)
    append_line(text, hot_story_where(loop, hot_spot_of(loop, id, false)));
  if (step->queue != QUEUE_MAIN && step->queue != QUEUE_PROCESS) {
    describe_scheduling(g_string_append_c(text, '\n'), lens, id);
    describe_overtakers(text, lens, id);
  }
  return g_string_free(text, false);
}

static const char *what_it_waits_for(const struct loop *loop, uint32_t id) {
  if (state_is_timer(loop, id))
    return "its delay has yet to pass";
  return loop_occurrence(loop, id)->queue == QUEUE_PROMISE
             ? "the promise that it waits for was still pending"
             : "it still waits to be called";
}

static struct label why_behind(struct lens lens, uint32_t id, uint32_t ahead) {
  const struct loop *loop = lens.loop;
  const struct occurrence *step = loop_occurrence(loop, id);
  const struct occurrence *other = loop_occurrence(loop, ahead);
  struct label name = label_of_step(loop, ahead);
  uint32_t scheduled = loop_occurrence(loop, state_first_trip(loop, id))->scheduled;
  uint32_t parent = state_parent(lens, id);
  if (step->queue == QUEUE_PROCESS)
    return label_format("Node has no cause to call it yet");
  if (parent == ahead || other->queue == QUEUE_MAIN)
    return label_format("%s is still running, and nothing interrupts it", name.text);
  if (scheduled > lens.at)
    return label_format("it is not scheduled until %s runs",
                        parent ? label_of_step(loop, parent).text : "something else");
  if ((QUEUE_SET(other->queue) & QUEUES_MICRO) && (QUEUE_SET(step->queue) & QUEUES_MACRO))
    return label_format("%s is a microtask, and those all go first", name.text);
  if (!step->ready || step->ready > other->begun)
    return label_format("%s", what_it_waits_for(loop, id));
  return label_format("%s runs first, as %s", name.text, why_ahead(loop, ahead, id));
}

char *answer_order(struct lens lens, uint32_t other) {
  uint32_t ahead = state_running(lens);
  uint32_t id = state_running(lens_at(lens, other));
  struct label name = label_of_step(lens.loop, id);
  if (other < lens.at)
    return g_strdup("Whichever side wins a race runs to its end, with its microtasks, first.");
  if (id == ahead)
    return g_strdup_printf("Both are printed in one step, %s, which comes to this one first.",
                           name.text);
  return g_strdup_printf("%s has to wait: %s.", name.text, why_behind(lens, id, ahead).text);
}
