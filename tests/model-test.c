/* The model, fed with events that no program made. */
#include "model/model.h"
#include "model/promises.h"
#include "model/queues.h"
#include "model/race.h"
#include "model/scope.h"

#include <string.h>

/* Writes to one loop of a model. */
struct feed {
  struct model *model;
  uint32_t loop;
};

static const struct loop *loop_of(struct feed feed) {
  return model_loop(feed.model, feed.loop);
}

static bool offer(struct feed feed, struct event event) {
  event.loop = feed.loop;
  return model_apply(feed.model, &event);
}

#define OFFER(feed, ...) offer(feed, (struct event){__VA_ARGS__})
#define GIVE(feed, ...) g_assert_true(OFFER(feed, __VA_ARGS__))
#define TEXT(literal) .text = literal, .text_length = sizeof literal - 1

static uint32_t now(struct feed feed) {
  return loop_last_moment(loop_of(feed));
}

static struct lens lens_on(struct feed feed, uint32_t moment) {
  return (struct lens){.loop = loop_of(feed), .at = moment};
}

static void set_up(struct feed *feed, gconstpointer unused) {
  (void)unused;
  *feed = (struct feed){model_new(), FIRST_LOOP};
  GIVE(*feed, .type = EVENT_START);
}

static void tear_down(struct feed *feed, gconstpointer unused) {
  (void)unused;
  model_free(feed->model);
}

static struct feed start_loop(struct feed first, uint32_t number) {
  struct feed feed = {first.model, number};
  GIVE(feed, .type = EVENT_START);
  return feed;
}

static uint32_t schedule(struct feed feed, enum kind kind, uint32_t flags, uint32_t delay_ms) {
  GIVE(feed, .type = EVENT_ORIGIN, .origin = {.kind = kind});
  GIVE(feed, .type = EVENT_SCHEDULE,
       .schedule = {
           .origin = loop_of(feed)->origins->len - 1, .flags = flags, .delay_ms = delay_ms});
  return loop_of(feed)->occurrences->len - 1;
}

static uint32_t queue_up(struct feed feed, enum kind kind) {
  return schedule(feed, kind, SCHEDULE_USER | SCHEDULE_READY, 0);
}

static void begin(struct feed feed, uint32_t id) {
  GIVE(feed, .type = EVENT_BEGIN, .begin = {id, kind_queue(loop_kind(loop_of(feed), id))});
}

static void run(struct feed feed, uint32_t id) {
  begin(feed, id);
  GIVE(feed, .type = EVENT_END);
}

static void enter_phase(struct feed feed, enum phase phase, uint64_t after_us) {
  GIVE(feed, .type = EVENT_PHASE, .elapsed_us = after_us, .phase = {phase});
}

/* Frees the listing. `expected` has its ids, with spaces between. */
static void check_listing(struct listing listing, const char *expected) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (uint32_t i = 0; i < listing.ids->len; i++)
    g_string_append_printf(ids, i ? " %u" : "%u", listing_id(&listing, i));
  g_assert_cmpstr(ids->str, ==, expected);
  listing_clear(&listing);
}

static void check_ready(struct lens lens, const char *expected) {
  check_listing(queues_ready(lens, QUEUES_ALL, LISTING_UNLIMITED), expected);
}

static void queues_are_known_at_every_moment(struct feed *feed, gconstpointer unused) {
  (void)unused;
  uint32_t timer = schedule(*feed, KIND_TIMEOUT, SCHEDULE_USER, 1);
  uint32_t cleared = queue_up(*feed, KIND_IMMEDIATE);
  uint32_t job = queue_up(*feed, KIND_THEN);
  uint32_t tick = queue_up(*feed, KIND_TICK);
  uint32_t all_scheduled = now(*feed);
  run(*feed, tick);
  GIVE(*feed, .type = EVENT_READY, .ready = {timer, QUEUE_TIMERS});
  GIVE(*feed, .type = EVENT_DROP, .drop = {cleared, DROP_CLEARED});
  uint32_t after_tick = now(*feed);
  run(*feed, job);
  run(*feed, timer);

  check_ready(lens_on(*feed, 0), "");
  check_ready(lens_on(*feed, all_scheduled), "4 3 2");
  check_listing(queues_waiting(lens_on(*feed, all_scheduled), QUEUES_ALL, 9), "1");
  check_ready(lens_on(*feed, after_tick), "3 1");
  check_listing(queues_waiting(lens_on(*feed, after_tick), QUEUES_ALL, 9), "");
  check_ready(lens_on(*feed, now(*feed)), "");
  g_assert_cmpuint(state_running(lens_on(*feed, all_scheduled + 1)), ==, tick);
  g_assert_cmpuint(state_running(lens_on(*feed, after_tick)), ==, 0);
}

static void loops_are_kept_apart(struct feed *first, gconstpointer unused) {
  (void)unused;
  struct feed second = start_loop(*first, 1);
  enter_phase(*first, PHASE_CHECK, 100);
  enter_phase(second, PHASE_POLL, 7);
  begin(*first, queue_up(*first, KIND_IMMEDIATE));
  queue_up(second, KIND_TICK);
  queue_up(second, KIND_TICK);
  begin(second, 1); /* while a step of the first is running */
  GIVE(second, .type = EVENT_OUTPUT, .output = {.fd = 1}, TEXT("second"));
  GIVE(second, .type = EVENT_END);

  struct lens one = lens_at_edge(loop_of(*first));
  struct lens two = lens_at_edge(loop_of(second));
  g_assert_cmpuint(state_running(one), ==, 1);
  g_assert_cmpuint(state_running(two), ==, 0);
  check_ready(one, "");
  check_ready(two, "2");
  g_assert_cmpuint(lens_moment(one)->phase, ==, PHASE_CHECK);
  g_assert_cmpuint(lens_moment(two)->phase, ==, PHASE_POLL);
  g_assert_cmpuint(lens_moment(one)->time_us, ==, 100);
  g_assert_cmpuint(lens_moment(two)->time_us, ==, 7);
  g_assert_cmpuint(state_output_length(one), ==, 0);
  g_assert_cmpuint(state_output_length(two), ==, strlen("second"));
  g_assert_false(OFFER(*first, .type = EVENT_DROP, .drop = {.id = 2}));
}

static void loops_share_their_sources(struct feed *first, gconstpointer unused) {
  (void)unused;
  struct feed second = start_loop(*first, 1);
  GIVE(*first, .type = EVENT_FILE, TEXT("main.js\0a()"));
  GIVE(*first, .type = EVENT_FILE, TEXT("both.js\0b()"));
  GIVE(second, .type = EVENT_FILE, TEXT("both.js\0b()"));
  GIVE(*first, .type = EVENT_SITE, .site = {.file = 2, .line = 1});
  GIVE(second, .type = EVENT_SITE, .site = {.file = 1, .line = 1});
  g_assert_cmpuint(model_sources(first->model)->len, ==, 2);
  g_assert_true(loop_site(loop_of(*first), 1)->source == loop_site(loop_of(second), 1)->source);
  g_assert_cmpstr(loop_of(second)->main_source->name, ==, "both.js");
}

static void the_run_ends_with_its_first_loop(struct feed *first, gconstpointer unused) {
  (void)unused;
  g_assert_false(OFFER(((struct feed){first->model, 2}), .type = EVENT_START));
  g_assert_false(OFFER(((struct feed){first->model, 1}), .type = EVENT_WAKE));
  struct feed second = start_loop(*first, 1);
  struct feed third = start_loop(*first, 2);
  GIVE(second, .type = EVENT_EXIT, .exit = {.status = 5});
  g_assert_false(loop_of(*first)->has_ended || loop_of(third)->has_ended);
  GIVE(*first, .type = EVENT_EXIT, .exit = {.cut = CUT_INTERRUPTED});
  g_assert_cmpuint(loop_of(second)->exit_status, ==, 5);
  g_assert_cmpuint(loop_of(second)->cut, ==, CUT_NONE);
  g_assert_cmpuint(loop_of(third)->cut, ==, CUT_INTERRUPTED);
  g_assert_false(OFFER(third, .type = EVENT_WAKE));
  g_assert_false(OFFER(((struct feed){first->model, 3}), .type = EVENT_START));
}

static void an_unknown_event_only_takes_time(struct feed *feed, gconstpointer unused) {
  (void)unused;
  GIVE(*feed, .type = 1000, .elapsed_us = 40, .fields = {1, 2, 3}, TEXT("new"));
  g_assert_cmpuint(now(*feed), ==, 0);
  enter_phase(*feed, PHASE_TIMERS, 2);
  g_assert_cmpuint(loop_time(loop_of(*feed), 1), ==, 42);
}

static void contradictions_change_nothing(struct feed *feed, gconstpointer unused) {
  (void)unused;
  uint32_t done = queue_up(*feed, KIND_TICK);
  uint32_t ready = queue_up(*feed, KIND_TICK);
  run(*feed, done);
  const struct event wrong[] = {
      {.type = EVENT_START, .start = {.runtime = RUNTIME_COUNT}},
      {.type = EVENT_SITE, .site = {.file = 1}},
      {.type = EVENT_FRAME, .frame = {.caller = 1}},
      {.type = EVENT_ORIGIN, .origin = {.kind = KIND_COUNT}},
      {.type = EVENT_PHASE, .phase = {PHASE_COUNT}},
      {.type = EVENT_SCHEDULE, .schedule = {.origin = 0}},
      {.type = EVENT_SCHEDULE, .schedule = {.origin = 1, .previous = ready + 1}},
      {.type = EVENT_READY, .ready = {ready, QUEUE_POLL}},
      {.type = EVENT_DROP, .drop = {done}},
      {.type = EVENT_BEGIN, .begin = {done}},
      {.type = EVENT_BEGIN, .begin = {ready, QUEUE_COUNT}},
      {.type = EVENT_CLAIM},
      {.type = EVENT_END},
      {.type = EVENT_LINE},
      {.type = EVENT_OUTPUT, .output = {.fd = 3}},
      {.type = EVENT_NOTE, .note = {.id = ready + 1}},
      {.type = EVENT_EXIT, .exit = {.cut = CUT_REASON_COUNT}},
      {.type = EVENT_SCHEDULE, .schedule = {.origin = 1, .awaited = 1}},
      {.type = EVENT_SCHEDULE, .schedule = {.origin = 1, .promise = 1}},
      {.type = EVENT_LEAVE},
      {.type = EVENT_PROMISE},
      {.type = EVENT_SETTLE, .settle = {1, PROMISE_FULFILLED}},
      {.type = EVENT_BINDING, .binding = {.variable = 1}},
      {.type = EVENT_BINDING, .binding = {.rest = 1}},
      {.type = EVENT_SET, .set = {.variable = 1}},
      {.type = EVENT_READING, .reading = {1}},
      {.type = EVENT_WAKE, .elapsed_us = UINT64_C(1) << 48},
  };
  uint32_t before = now(*feed);
  for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
    if (offer(*feed, wrong[i]) || now(*feed) != before)
      g_error("event %zu was taken", i);
  check_ready(lens_on(*feed, before), "2");
  begin(*feed, ready);
  g_assert_false(OFFER(*feed, .type = EVENT_PHASE, .phase = {PHASE_POLL}));
}

static void a_late_claim_spares_what_was_shown(struct feed *feed, gconstpointer unused) {
  (void)unused;
  uint32_t tick = schedule(*feed, KIND_TICK, SCHEDULE_READY, 0);
  uint32_t seen = now(*feed);
  struct shown shown = {0};
  shown_extend(&shown, loop_of(*feed), seen);
  uint32_t unseen_tick = schedule(*feed, KIND_TICK, SCHEDULE_READY, 0);
  check_ready(lens_on(*feed, seen + 1), "");
  for (uint32_t id = tick; id <= unseen_tick; id++) {
    begin(*feed, id);
    GIVE(*feed, .type = EVENT_CLAIM);
    GIVE(*feed, .type = EVENT_END);
  }
  shown_extend(&shown, loop_of(*feed), now(*feed));

  struct lens viewers = {.loop = loop_of(*feed), .shown = &shown};
  check_ready(lens_at(viewers, seen), "");
  check_ready(lens_at(viewers, seen + 1), "1 2");
  check_ready(lens_on(*feed, seen), "1"); /* to any other reader */
  shown_clear(&shown);
}

static void one_line_of_output_is_one_moment(struct feed *feed, gconstpointer unused) {
  (void)unused;
  GIVE(*feed, .type = EVENT_OUTPUT, .output = {.fd = 1}, TEXT("a"));
  GIVE(*feed, .type = EVENT_OUTPUT, .output = {.fd = 1}, TEXT("b\n"));
  GIVE(*feed, .type = EVENT_OUTPUT, .output = {.fd = 1}, TEXT("c"));
  GIVE(*feed, .type = EVENT_OUTPUT, .output = {.fd = 2}, TEXT("d"));
  g_assert_cmpuint(now(*feed), ==, 3);
  g_assert_cmpuint(state_output_length(lens_on(*feed, 1)), ==, 3);
}

/* The loop first looks at a timer of 10 ms when it is `late_us` overdue, with an immediate queued.
 */
static bool timer_races_immediate(struct feed feed, uint64_t late_us, uint32_t doubt_us) {
  uint32_t timer = schedule(feed, KIND_TIMEOUT, SCHEDULE_USER, 10);
  uint32_t immediate = queue_up(feed, KIND_IMMEDIATE);
  GIVE(feed, .type = EVENT_DOUBT, .doubt = {doubt_us});
  enter_phase(feed, PHASE_TIMERS, 10000 + late_us);
  run(feed, timer);
  enter_phase(feed, PHASE_CHECK, 10);
  run(feed, immediate);
  return race_of(loop_of(feed), timer).loser == immediate;
}

static void races_keep_to_their_margins(struct feed *feed, gconstpointer unused) {
  (void)unused;
  g_assert_true(timer_races_immediate(*feed, 1900, 0));
  g_assert_false(timer_races_immediate(*feed, 2100, 0));
  g_assert_true(timer_races_immediate(*feed, 2100, 200));
}

enum { OUTER_FRAME = 1, INNER_FRAME };

static void define_frames(struct feed feed) {
  GIVE(feed, .type = EVENT_FILE, TEXT("a.js\0Promise.all(list)"));
  GIVE(feed, .type = EVENT_SITE, .site = {1, 1, 9});
  GIVE(feed, .type = EVENT_FRAME, .frame = {.site = 1});
  GIVE(feed, .type = EVENT_FRAME, .frame = {.caller = OUTER_FRAME, .site = 1});
}

static void values_hold_only_while_they_are_known(struct feed *feed, gconstpointer unused) {
  (void)unused;
  define_frames(*feed);
  begin(*feed, queue_up(*feed, KIND_TICK));
  GIVE(*feed, .type = EVENT_VARIABLE, TEXT("n"));
  GIVE(*feed, .type = EVENT_VALUE, TEXT("1"));
  GIVE(*feed, .type = EVENT_VALUE, TEXT("2"));
  GIVE(*feed, .type = EVENT_BINDING, .binding = {1, BOUND_LOCAL, 0});
  GIVE(*feed, .type = EVENT_BINDING, .binding = {0, BOUND_FRAME, 1});
  for (uint32_t value = 1; value <= 2; value++) {
    GIVE(*feed, .type = EVENT_SET, .set = {1, value, SET_CHANGES});
    GIVE(*feed, .type = EVENT_READING, .reading = {2});
    GIVE(*feed, .type = EVENT_LINE, .line = {OUTER_FRAME});
  }
  uint32_t second = now(*feed);
  GIVE(*feed, .type = EVENT_OUTPUT, .output = {1, INNER_FRAME},
       TEXT("from a function with no steps\n"));
  GIVE(*feed, .type = EVENT_OUTPUT, .output = {1, OUTER_FRAME}, TEXT("which may have changed n\n"));

  g_assert_cmpstr(scope_value(lens_on(*feed, second - 1), 1), ==, "1");
  g_assert_cmpstr(scope_value(lens_on(*feed, second), 1), ==, "2");
  g_assert_null(scope_last_change(lens_on(*feed, second - 1), 1));
  g_assert_cmpuint(scope_next_change(lens_on(*feed, 0), 1)->cause, ==, second - 1);
  g_assert_cmpuint(scope_first(loop_of(*feed), scope_of_top(lens_on(*feed, second)))->variable, ==,
                   1);
  g_assert_cmpuint(scope_of_top(lens_on(*feed, second + 1)), ==, 0);
  g_assert_cmpuint(scope_of_top(lens_on(*feed, second + 2)), ==, 0);
}

static void a_combinator_owns_its_elements(struct feed *feed, gconstpointer unused) {
  (void)unused;
  enum { ALL = 1, WRAPPER, ELEMENT };
  define_frames(*feed);
  GIVE(*feed, .type = EVENT_ORIGIN, .origin = {.kind = KIND_THEN, .site = 1});
  for (int promise = ALL; promise <= ELEMENT; promise++)
    GIVE(*feed, .type = EVENT_PROMISE, .promise = {OUTER_FRAME});
  GIVE(*feed, .type = EVENT_SCHEDULE,
       .schedule = {.origin = 1,
                    .flags = SCHEDULE_USER | SCHEDULE_READY,
                    .awaited = WRAPPER,
                    .promise = ELEMENT});
  uint32_t before = now(*feed);
  begin(*feed, 1);
  GIVE(*feed, .type = EVENT_SETTLE, .settle = {ALL, PROMISE_FULFILLED});
  g_assert_false(OFFER(*feed, .type = EVENT_SETTLE, .settle = {ALL, PROMISE_REJECTED}));

  const struct loop *loop = loop_of(*feed);
  g_assert_cmpuint(promises_target(promises_reaction_of(loop, 1)), ==, ALL);
  g_assert_true(promises_is_shown(loop, ALL));
  g_assert_false(promises_is_shown(loop, WRAPPER) || promises_is_shown(loop, ELEMENT));
  g_assert_cmpuint(promises_arrivals(lens_on(*feed, before), ALL), ==, 0);
  g_assert_cmpuint(promises_arrivals(lens_on(*feed, now(*feed)), ALL), ==, 1);
  g_assert_cmpint(promises_state(lens_on(*feed, before), ALL), ==, PROMISE_PENDING);
  g_assert_cmpint(promises_state(lens_on(*feed, now(*feed)), ALL), ==, PROMISE_FULFILLED);
}

int main(int argc, char **argv) {
  static const struct {
    const char *path;
    void (*test)(struct feed *feed, gconstpointer unused);
  } tests[] = {
      {"/model/queues", queues_are_known_at_every_moment},
      {"/model/contradictions", contradictions_change_nothing},
      {"/model/unknown-event", an_unknown_event_only_takes_time},
      {"/model/late-claim", a_late_claim_spares_what_was_shown},
      {"/model/output", one_line_of_output_is_one_moment},
      {"/model/races", races_keep_to_their_margins},
      {"/model/values", values_hold_only_while_they_are_known},
      {"/model/combinator", a_combinator_owns_its_elements},
      {"/loops/apart", loops_are_kept_apart},
      {"/loops/sources", loops_share_their_sources},
      {"/loops/end", the_run_ends_with_its_first_loop},
  };
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
    g_test_add(tests[i].path, struct feed, NULL, set_up, tests[i].test, tear_down);
  return g_test_run();
}
