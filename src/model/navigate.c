#include "model/navigate.h"

#include "base/sorted.h"
#include "model/news.h"
#include "model/strand.h"

/* After this many beats in one step, or in one stretch between steps, play moves on. */
enum { PATIENCE = 30 };
enum { LONGEST_STRETCH = 400 }; /* in moments, as far as it is looked into */

/* Whether something is told before the loop moves on to another phase. */
static bool has_news_in_phase(struct lens lens) {
  while (lens.at++ < loop_last_moment(lens.loop) && lens_moment(lens)->kind != MOMENT_PHASE)
    if (news_at(lens))
      return true;
  return false;
}

bool navigate_is_beat(struct lens lens) {
  if (lens_moment(lens)->kind != MOMENT_PHASE)
    return news_at(lens);
  return lens.level == LEVEL_PHASES && has_news_in_phase(lens);
}

struct stretch navigate_stretch_before(struct lens lens) {
  struct stretch stretch = {0};
  for (uint32_t end = lens.at; --lens.at > 0 && !news_at(lens);) {
    if (end - lens.at > LONGEST_STRETCH)
      return (struct stretch){.is_long = true};
    if (lens_moment(lens)->kind == MOMENT_PHASE) {
      stretch.first = lens.at;
      stretch.count++;
    }
  }
  return stretch;
}

static bool is_stop(struct lens lens, enum stride stride) {
  const struct moment *moment = lens_moment(lens);
  return (!lens.strand || strand_has_moment(lens)) &&
         (navigate_is_beat(lens) ||
          (stride == STRIDE_LINE && moment->kind == MOMENT_LINE && moment->detail != LINE_CREPT));
}

static uint32_t next_stop(struct lens lens, enum stride stride) {
  while (lens.at++ < loop_last_moment(lens.loop)) {
    lens.at = strand_skip(lens, false);
    if (is_stop(lens, stride))
      return lens.at;
  }
  return 0;
}

static uint32_t previous_stop(struct lens lens, enum stride stride) {
  while (lens.at > 0) {
    lens.at = strand_skip(lens_at(lens, lens.at - 1), true);
    if (is_stop(lens, stride))
      break;
  }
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

static const GArray *steps_of(struct lens lens) {
  return lens.strand ? lens.strand->steps : state_steps(lens);
}

uint32_t navigate_steps_begun(struct lens lens) {
  return count_up_to(steps_of(lens), offsetof(struct step_start, begun), lens.at);
}

static uint32_t end_of_step(struct lens lens, uint32_t index) {
  return loop_occurrence(lens.loop, state_step_id(steps_of(lens), index))->ended;
}

static uint32_t next_step(struct lens lens) {
  uint32_t begun = navigate_steps_begun(lens);
  uint32_t end = end_of_step(lens, begun - 1);
  if (begun == 0 || (end != 0 && end <= lens.at))
    end = end_of_step(lens, begun);
  return end ? end : end_of_run(lens);
}

static uint32_t previous_step(struct lens lens) {
  uint32_t begun = navigate_steps_begun(lens);
  uint32_t end = end_of_step(lens, begun - 1);
  return end != 0 && end < lens.at ? end : end_of_step(lens, begun - 2);
}

static bool has_gone_on_too_long(struct lens lens) {
  for (int beats = 0; beats < PATIENCE; beats++) {
    enum moment_kind kind = lens_moment(lens)->kind;
    if (kind == MOMENT_START || kind == MOMENT_BEGIN || kind == MOMENT_END)
      return false;
    lens.at = previous_stop(lens, STRIDE_BEAT);
  }
  return true;
}

static uint32_t next_to_play(struct lens lens) {
  uint32_t beat = next_stop(lens, STRIDE_BEAT);
  if (beat == 0 || !has_gone_on_too_long(lens))
    return beat;
  uint32_t begun = navigate_steps_begun(lens);
  uint32_t end = end_of_step(lens, begun - 1);
  uint32_t next = loop_occurrence(lens.loop, state_step_id(steps_of(lens), begun))->begun;
  uint32_t relief = end > lens.at ? end : next;
  return MAX(beat, relief ? relief : loop_last_moment(lens.loop));
}

uint32_t navigate_forward(struct lens lens, enum stride stride) {
  if (lens.strand && lens.strand->is_behind)
    return 0;
  switch (stride) {
  case STRIDE_PLAY:
    return next_to_play(lens);
  case STRIDE_STEP:
    return next_step(lens);
  case STRIDE_PHASE:
    return next_in(lens, lens.loop->phases);
  case STRIDE_TURN:
    return next_in(lens, lens.loop->turns);
  default:
    return next_stop(lens, stride);
  }
}

uint32_t navigate_back(struct lens lens, enum stride stride) {
  switch (stride) {
  case STRIDE_STEP:
    return previous_step(lens);
  case STRIDE_PHASE:
    return previous_in(lens, lens.loop->phases);
  case STRIDE_TURN:
    return previous_in(lens, lens.loop->turns);
  default:
    return previous_stop(lens, stride);
  }
}
