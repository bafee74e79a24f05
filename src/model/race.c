#include "model/race.h"

#include "model/queues.h"
#include "source/sorted.h"

/* Margins within which an ordinary machine could have gone the other way. */
enum {
  TIMER_MARGIN_US = 2000,
  TIMERS_APART_US = 1000,
  POOL_MARGIN_US = 5000,
  HICCUP_US = 25000, /* between setTimeout(0) and the start of the loop */
  RIVALS_PER_PLACE = 8,
  LONGEST_LEAD_IN = 32,
};

static const struct occurrence *of(const struct model *model, uint32_t id) {
  return model_occurrence(model, id);
}

static int64_t time_at(const struct model *model, uint32_t moment) {
  return (int64_t)model_time(model, moment);
}

static int64_t doubt_before(const struct model *model, uint32_t moment) {
  uint32_t count = count_up_to(model->doubts, offsetof(struct doubt, moment), MAX(moment, 1) - 1);
  return (int64_t)model_doubt(model, count - 1)->total_us;
}

/* How much of the time between two moments may have been the cost of watching. */
static int64_t doubt_between(const struct model *model, uint32_t from, uint32_t to) {
  return MAX(doubt_before(model, to) - doubt_before(model, from), 0);
}

static bool phase_starts_between(const struct model *model, enum phase phase, uint32_t after,
                                 uint32_t before) {
  uint32_t start = state_next_phase((struct lens){.model = model, .at = after}, phase);
  return start != 0 && start < before;
}

static bool follows_closely(const struct model *model, uint32_t winner, uint32_t loser) {
  uint32_t begun = of(model, loser)->begun;
  uint32_t ready = of(model, loser)->ready ? of(model, loser)->ready : begun;
  return ready && time_at(model, ready) - time_at(model, of(model, winner)->begun) < POOL_MARGIN_US;
}

static bool was_waited_out(const struct model *model, uint32_t timer) {
  uint32_t count = count_up_to(model->deliberate_waits, 0, of(model, timer)->begun);
  uint32_t latest = count ? g_array_index(model->deliberate_waits, uint32_t, count - 1) : 0;
  return latest != 0 && time_at(model, latest) >= state_due_us(model, timer);
}

/* A timer wins by being due when the loop looks; had the loop come round sooner, it would not. */
static bool timer_beat_other(const struct model *model, uint32_t timer, uint32_t other,
                             int64_t doubt_us) {
  const struct occurrence *winner = of(model, timer);
  uint32_t rival_since = of(model, state_first_trip(model, other))->scheduled;
  if (was_waited_out(model, timer) ||
      !phase_starts_between(model, PHASE_TIMERS, rival_since, winner->begun))
    return false;
  /* Long overdue, it was bound to come first. */
  int64_t due = state_due_us(model, timer);
  bool is_prompt = winner->delay_ms * 1000 <= TIMER_MARGIN_US;
  int64_t looked = time_at(model, winner->begun);
  if (looked - doubt_us - due > (is_prompt ? HICCUP_US : TIMER_MARGIN_US))
    return false;
  return model_kind(model, other) == KIND_IMMEDIATE ||
         follows_closely(model, timer, state_outcome(model, other));
}

static bool other_beat_timer(const struct model *model, uint32_t other, uint32_t timer) {
  uint32_t begun = of(model, other)->begun;
  int64_t margin = model_kind(model, other) == KIND_POOL ? POOL_MARGIN_US : TIMER_MARGIN_US;
  return phase_starts_between(model, PHASE_TIMERS, of(model, timer)->scheduled, begun) &&
         state_due_us(model, timer) - time_at(model, begun) < margin;
}

/* Set first and no longer, a timer is sure to run first. */
static bool timer_beat_timer(const struct model *model, uint32_t winner, uint32_t loser,
                             int64_t doubt_us) {
  const struct occurrence *first = of(model, winner);
  const struct occurrence *second = of(model, loser);
  if (first->scheduled < second->scheduled && first->delay_ms <= second->delay_ms)
    return false;
  int64_t lead = state_due_us(model, loser) - state_due_us(model, winner);
  return lead >= -TIMERS_APART_US && lead - doubt_us <= TIMERS_APART_US;
}

/* Watching can only have put the clock ahead, which favours a timer that was set early. */
static int64_t doubt_in_contest(const struct model *model, uint32_t winner, uint32_t loser) {
  uint32_t decided =
      state_is_timer(model, loser) ? of(model, loser)->scheduled : of(model, winner)->begun;
  return doubt_between(model, of(model, winner)->scheduled, decided);
}

static bool is_race(const struct model *model, uint32_t winner, uint32_t loser, int64_t doubt_us) {
  bool winner_in_pool = model_kind(model, winner) == KIND_POOL;
  bool loser_in_pool = model_kind(model, loser) == KIND_POOL;
  if (state_is_timer(model, winner))
    return state_is_timer(model, loser) ? timer_beat_timer(model, winner, loser, doubt_us)
                                        : timer_beat_other(model, winner, loser, doubt_us);
  if (state_is_timer(model, loser))
    return other_beat_timer(model, winner, loser);
  if (winner_in_pool && loser_in_pool)
    return model->pool_threads != 1;
  if (winner_in_pool == loser_in_pool)
    return false;
  /* Pool work against an immediate. With trips still to make, the work could not have won. */
  if (loser_in_pool && !(of(model, loser)->is_users && follows_closely(model, winner, loser)))
    return false;
  return phase_starts_between(model, PHASE_POLL, of(model, loser)->scheduled,
                              of(model, winner)->begun);
}

static bool can_race(const struct model *model, uint32_t id) {
  enum kind kind = model_kind(model, id);
  bool matters = of(model, id)->is_users || of(model, id)->is_stand_in;
  return matters && (kind == KIND_IMMEDIATE || kind == KIND_POOL || state_is_timer(model, id));
}

/* A promise of Node's reaches the user's code through steps that are all hidden. */
static uint32_t contestant_for(const struct model *model, uint32_t step) {
  struct lens lens = {model, of(model, step)->begun, true};
  uint32_t index = state_steps_begun(lens) - 1;
  for (int i = 0; i < LONGEST_LEAD_IN && (QUEUE_SET(of(model, step)->queue) & QUEUES_MICRO); i++) {
    step = state_step_id(model->steps, --index);
    if (step == 0 || of(model, step)->is_users)
      return 0;
  }
  return can_race(model, step) ? step : 0;
}

static uint32_t loser_in(const struct model *model, const struct spans *place, uint32_t winner) {
  struct spans_search search = spans_present(place, of(model, winner)->begun);
  for (int i = 0; i < RIVALS_PER_PLACE; i++) {
    uint32_t rival = spans_next(&search);
    if (rival == 0 || (can_race(model, rival) &&
                       is_race(model, winner, rival, doubt_in_contest(model, winner, rival))))
      return rival;
  }
  return 0;
}

struct race race_of(const struct model *model, uint32_t step) {
  struct race race = {.winner = of(model, step)->is_users ? contestant_for(model, step) : 0};
  const struct spans *places[] = {&model->ready[QUEUE_CHECK], &model->ready[QUEUE_TIMERS],
                                  &model->waiting[QUEUE_TIMERS], &model->ready[QUEUE_POLL],
                                  &model->waiting[QUEUE_POLL]};
  bool is_immediate = model_kind(model, race.winner) == KIND_IMMEDIATE;
  for (size_t i = is_immediate; race.winner && !race.loser && i < G_N_ELEMENTS(places); i++)
    race.loser = loser_in(model, places[i], race.winner);
  if (race.loser && !is_race(model, race.winner, race.loser, 0))
    race.doubt_us = doubt_in_contest(model, race.winner, race.loser);
  return race;
}

uint32_t race_timer_number(const struct model *model, uint32_t id) {
  if (!state_is_timer(model, id) || !of(model, id)->is_users || of(model, id)->previous)
    return 0;
  uint32_t number = 0;
  for (uint32_t each = 1; each <= id; each++) {
    const struct occurrence *timer = of(model, each);
    number +=
        state_is_timer(model, each) && timer->is_users && !timer->was_claimed && !timer->previous;
  }
  return number;
}
