#include "model/race.h"

#include "base/sorted.h"
#include "model/queues.h"

/* Margins within which an ordinary machine could have gone the other way. */
enum {
  TIMER_MARGIN_US = 2000,
  TIMERS_APART_US = 1000,
  POOL_MARGIN_US = 5000,
  HICCUP_US = 25000, /* between setTimeout(0) and the start of the loop */
  RIVALS_PER_PLACE = 8,
  LONGEST_LEAD_IN = 32,
};

static const struct occurrence *of(const struct loop *loop, uint32_t id) {
  return loop_occurrence(loop, id);
}

static int64_t time_at(const struct loop *loop, uint32_t moment) {
  return (int64_t)loop_time(loop, moment);
}

static int64_t doubt_before(const struct loop *loop, uint32_t moment) {
  uint32_t count = count_up_to(loop->doubts, offsetof(struct doubt, moment), MAX(moment, 1) - 1);
  return (int64_t)loop_doubt(loop, count - 1)->total_us;
}

/* How much of the time between two moments may have been the cost of watching. */
static int64_t doubt_between(const struct loop *loop, uint32_t from, uint32_t to) {
  return MAX(doubt_before(loop, to) - doubt_before(loop, from), 0);
}

static bool phase_starts_between(const struct loop *loop, enum phase phase, uint32_t after,
                                 uint32_t before) {
  uint32_t start = state_next_phase((struct lens){.loop = loop, .at = after}, phase);
  return start != 0 && start < before;
}

static bool follows_closely(const struct loop *loop, uint32_t winner, uint32_t loser) {
  uint32_t begun = of(loop, loser)->begun;
  uint32_t ready = of(loop, loser)->ready ? of(loop, loser)->ready : begun;
  return ready && time_at(loop, ready) - time_at(loop, of(loop, winner)->begun) < POOL_MARGIN_US;
}

static bool was_waited_out(const struct loop *loop, uint32_t timer) {
  uint32_t count = count_up_to(loop->deliberate_waits, 0, of(loop, timer)->begun);
  uint32_t latest = count ? g_array_index(loop->deliberate_waits, uint32_t, count - 1) : 0;
  return latest != 0 && time_at(loop, latest) >= state_due_us(loop, timer);
}

/* A timer wins by being due when the loop looks; had the loop come round sooner, it would not. */
static bool timer_beat_other(const struct loop *loop, uint32_t timer, uint32_t other,
                             int64_t doubt_us) {
  const struct occurrence *winner = of(loop, timer);
  uint32_t rival_since = of(loop, state_first_trip(loop, other))->scheduled;
  if (was_waited_out(loop, timer) ||
      !phase_starts_between(loop, PHASE_TIMERS, rival_since, winner->begun))
    return false;
  /* Long overdue, it was bound to come first. */
  int64_t due = state_due_us(loop, timer);
  bool is_prompt = winner->delay_ms * 1000 <= TIMER_MARGIN_US;
  int64_t looked = time_at(loop, winner->begun);
  if (looked - doubt_us - due > (is_prompt ? HICCUP_US : TIMER_MARGIN_US))
    return false;
  return loop_kind(loop, other) == KIND_IMMEDIATE ||
         follows_closely(loop, timer, state_outcome(loop, other));
}

static bool other_beat_timer(const struct loop *loop, uint32_t other, uint32_t timer) {
  uint32_t begun = of(loop, other)->begun;
  int64_t margin = loop_kind(loop, other) == KIND_POOL ? POOL_MARGIN_US : TIMER_MARGIN_US;
  return phase_starts_between(loop, PHASE_TIMERS, of(loop, timer)->scheduled, begun) &&
         state_due_us(loop, timer) - time_at(loop, begun) < margin;
}

/* Set first and no longer, a timer is sure to run first. */
static bool timer_beat_timer(const struct loop *loop, uint32_t winner, uint32_t loser,
                             int64_t doubt_us) {
  const struct occurrence *first = of(loop, winner);
  const struct occurrence *second = of(loop, loser);
  if (first->scheduled < second->scheduled && first->delay_ms <= second->delay_ms)
    return false;
  int64_t lead = state_due_us(loop, loser) - state_due_us(loop, winner);
  return lead >= -TIMERS_APART_US && lead - doubt_us <= TIMERS_APART_US;
}

/* Watching can only have put the clock ahead, which favours a timer that was set early. */
static int64_t doubt_in_contest(const struct loop *loop, uint32_t winner, uint32_t loser) {
  uint32_t decided =
      state_is_timer(loop, loser) ? of(loop, loser)->scheduled : of(loop, winner)->begun;
  return doubt_between(loop, of(loop, winner)->scheduled, decided);
}

static bool is_race(const struct loop *loop, uint32_t winner, uint32_t loser, int64_t doubt_us) {
  bool winner_in_pool = loop_kind(loop, winner) == KIND_POOL;
  bool loser_in_pool = loop_kind(loop, loser) == KIND_POOL;
  if (state_is_timer(loop, winner))
    return state_is_timer(loop, loser) ? timer_beat_timer(loop, winner, loser, doubt_us)
                                       : timer_beat_other(loop, winner, loser, doubt_us);
  if (state_is_timer(loop, loser))
    return other_beat_timer(loop, winner, loser);
  if (winner_in_pool && loser_in_pool)
    return loop->pool_threads != 1;
  if (winner_in_pool == loser_in_pool)
    return false;
  /* Pool work against an immediate. With trips still to make, the work could not have won. */
  if (loser_in_pool && !(of(loop, loser)->is_users && follows_closely(loop, winner, loser)))
    return false;
  return phase_starts_between(loop, PHASE_POLL, of(loop, loser)->scheduled,
                              of(loop, winner)->begun);
}

static bool can_race(const struct loop *loop, uint32_t id) {
  enum kind kind = loop_kind(loop, id);
  bool matters = of(loop, id)->is_users || of(loop, id)->is_stand_in;
  return matters && (kind == KIND_IMMEDIATE || kind == KIND_POOL || state_is_timer(loop, id));
}

/* A promise of Node's reaches the user's code through steps that are all hidden. */
static uint32_t contestant_for(const struct loop *loop, uint32_t step) {
  struct lens lens = {.loop = loop, .at = of(loop, step)->begun, .internals = true};
  uint32_t index = state_steps_begun(lens) - 1;
  for (int i = 0; i < LONGEST_LEAD_IN && (QUEUE_SET(of(loop, step)->queue) & QUEUES_MICRO); i++) {
    step = state_step_id(loop->steps, --index);
    if (step == 0 || of(loop, step)->is_users)
      return 0;
  }
  return can_race(loop, step) ? step : 0;
}

bool race_is_between(const struct loop *loop, uint32_t winner, uint32_t loser) {
  return can_race(loop, winner) && can_race(loop, loser) &&
         is_race(loop, winner, loser, doubt_in_contest(loop, winner, loser));
}

static uint32_t loser_in(const struct loop *loop, const struct spans *place, uint32_t winner) {
  struct spans_search search = spans_present(place, of(loop, winner)->begun);
  for (int i = 0; i < RIVALS_PER_PLACE; i++) {
    uint32_t rival = spans_next(&search);
    if (rival == 0 || race_is_between(loop, winner, rival))
      return rival;
  }
  return 0;
}

struct race race_of(const struct loop *loop, uint32_t step) {
  struct race race = {.winner = of(loop, step)->is_users ? contestant_for(loop, step) : 0};
  const struct spans *places[] = {&loop->ready[QUEUE_CHECK], &loop->ready[QUEUE_TIMERS],
                                  &loop->waiting[QUEUE_TIMERS], &loop->ready[QUEUE_POLL],
                                  &loop->waiting[QUEUE_POLL]};
  bool is_immediate = loop_kind(loop, race.winner) == KIND_IMMEDIATE;
  for (size_t i = is_immediate; race.winner && !race.loser && i < G_N_ELEMENTS(places); i++)
    race.loser = loser_in(loop, places[i], race.winner);
  if (race.loser && !is_race(loop, race.winner, race.loser, 0))
    race.doubt_us = doubt_in_contest(loop, race.winner, race.loser);
  return race;
}

uint32_t race_timer_number(const struct loop *loop, uint32_t id) {
  if (!state_is_timer(loop, id) || !of(loop, id)->is_users || of(loop, id)->previous)
    return 0;
  uint32_t number = 0;
  for (uint32_t each = 1; each <= id; each++) {
    const struct occurrence *timer = of(loop, each);
    number +=
        state_is_timer(loop, each) && timer->is_users && !timer->was_claimed && !timer->previous;
  }
  return number;
}
