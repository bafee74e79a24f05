#include "model/navigate.h"

#include "base/sorted.h"
#include "model/news.h"

/* After this many beats in one step, or in one stretch between steps, play moves on. */
enum { PATIENCE = 30 };
enum { LONGEST_QUIET_TURN = 200 }; /* in moments */

bool navigate_is_in_quiet_turn(struct lens lens) {
  const GArray *turns = lens.loop->turns;
  uint32_t turn = state_turn(lens);
  /* The first turn is always walked, to show the ring; the last is not known to be over. */
  if (turn <= 1 || turn >= turns->len)
    return false;
  uint32_t start = g_array_index(turns, uint32_t, turn - 1);
  uint32_t end = g_array_index(turns, uint32_t, turn);
  for (lens.at = start; lens.at < end; lens.at++)
    if (lens.at - start > LONGEST_QUIET_TURN || news_at(lens))
      return false;
  return true;
}

bool navigate_is_beat(struct lens lens, bool phase_beats) {
  const struct moment *moment = lens_moment(lens);
  if (moment->kind != MOMENT_PHASE)
    return news_at(lens);
  return phase_beats && (moment->detail || !navigate_is_in_quiet_turn(lens));
}

static bool is_stop(struct lens lens, enum stride stride, bool phase_beats) {
  const struct moment *moment = lens_moment(lens);
  return navigate_is_beat(lens, phase_beats) ||
         (stride == STRIDE_LINE && moment->kind == MOMENT_LINE && moment->detail != LINE_CREPT);
}

static uint32_t next_stop(struct lens lens, enum stride stride, bool phase_beats) {
  while (lens.at++ < loop_last_moment(lens.loop))
    if (is_stop(lens, stride, phase_beats))
      return lens.at;
  return 0;
}

static uint32_t previous_stop(struct lens lens, enum stride stride, bool phase_beats) {
  while (lens.at > 0 && (lens.at--, !is_stop(lens, stride, phase_beats)))
    continue;
  return lens.at;
}

static uint32_t end_of_run(struct lens lens) {
  uint32_t last = loop_last_moment(lens.loop);
  return lens.loop->has_ended && lens.at < last ? last : 0;
}

static uint32_t next_in(struct lens lens, const GArray *moments) {
  uint32_t passed = count_up_to(moments, 0, lens.at);
  return passed < moments->len ? g_array_index(moments, uint32_t, passed) : end_of_run(lens);
}

static uint32_t previous_in(struct lens lens, const GArray *moments) {
  uint32_t passed = lens.at ? count_up_to(moments, 0, lens.at - 1) : 0;
  return passed ? g_array_index(moments, uint32_t, passed - 1) : 0;
}

static uint32_t end_of_step(struct lens lens, uint32_t index) {
  return loop_occurrence(lens.loop, state_step_id(state_steps(lens), index))->ended;
}

static uint32_t next_step(struct lens lens) {
  uint32_t begun = state_steps_begun(lens);
  uint32_t end = end_of_step(lens, begun - 1);
  if (begun == 0 || (end != 0 && end <= lens.at))
    end = end_of_step(lens, begun);
  return end ? end : end_of_run(lens);
}

static uint32_t previous_step(struct lens lens) {
  uint32_t begun = state_steps_begun(lens);
  uint32_t end = end_of_step(lens, begun - 1);
  return end != 0 && end < lens.at ? end : end_of_step(lens, begun - 2);
}

static bool has_gone_on_too_long(struct lens lens) {
  for (int beats = 0; beats < PATIENCE; beats++) {
    enum moment_kind kind = lens_moment(lens)->kind;
    if (kind == MOMENT_START || kind == MOMENT_BEGIN || kind == MOMENT_END)
      return false;
    lens.at = previous_stop(lens, STRIDE_BEAT, false);
  }
  return true;
}

static uint32_t next_to_play(struct lens lens, bool phase_beats) {
  uint32_t news = next_stop(lens, STRIDE_BEAT, false);
  if (news != 0 && has_gone_on_too_long(lens)) {
    uint32_t begun = state_steps_begun(lens);
    uint32_t end = end_of_step(lens, begun - 1);
    uint32_t next = loop_occurrence(lens.loop, state_step_id(state_steps(lens), begun))->begun;
    uint32_t relief = end > lens.at ? end : next;
    return MAX(news, relief ? relief : loop_last_moment(lens.loop));
  }
  /* Of many empty phases, only the lap that leads to the news is walked. */
  const GArray *phases = lens.loop->phases;
  uint32_t first = count_up_to(phases, 0, lens.at);
  uint32_t end = count_up_to(phases, 0, news);
  if (!phase_beats || news == 0 || first >= end)
    return news;
  uint32_t lap = PHASE_CLOSE - PHASE_TIMERS + 1;
  return g_array_index(phases, uint32_t, end - first > lap ? end - lap : first);
}

uint32_t navigate_forward(struct lens lens, enum stride stride, bool phase_beats) {
  switch (stride) {
  case STRIDE_PLAY:
    return next_to_play(lens, phase_beats);
  case STRIDE_STEP:
    return next_step(lens);
  case STRIDE_PHASE:
    return next_in(lens, lens.loop->phases);
  case STRIDE_TURN:
    return next_in(lens, lens.loop->turns);
  default:
    return next_stop(lens, stride, phase_beats);
  }
}

uint32_t navigate_back(struct lens lens, enum stride stride, bool phase_beats) {
  switch (stride) {
  case STRIDE_STEP:
    return previous_step(lens);
  case STRIDE_PHASE:
    return previous_in(lens, lens.loop->phases);
  case STRIDE_TURN:
    return previous_in(lens, lens.loop->turns);
  default:
    return previous_stop(lens, stride, phase_beats);
  }
}
