#include "session/tally.h"

#include "session/bounds.h"

void tally_count(struct tally *tally, const struct event *event) {
  tally->events++;
  tally->loops += event->type == EVENT_START;
  tally->callbacks += event->type == EVENT_SCHEDULE;
  tally->output_bytes += event->type == EVENT_OUTPUT ? event->text_length : 0;
}

static bool begins_users_step(const struct model *model, const struct event *begin) {
  const struct loop *loop = model_loop(model, begin->loop);
  return loop && begin->begin.id < loop->occurrences->len &&
         loop_occurrence(loop, begin->begin.id)->is_users;
}

bool tally_count_step(struct tally *tally, const struct model *model, const struct event *event,
                      bool internals) {
  bool starts_step = event->type == EVENT_BEGIN ? internals || begins_users_step(model, event)
                                                : event->type == EVENT_CLAIM && !internals;
  tally->steps += starts_step;
  return starts_step;
}

enum cut_reason tally_limit_passed(const struct tally *tally) {
  if (tally->output_bytes > LIMIT_OUTPUT_BYTES)
    return CUT_OUTPUT;
  bool is_over = tally->events > (tally->is_live ? LIMIT_LIVE_EVENTS : LIMIT_EVENTS) ||
                 tally->callbacks > (tally->is_live ? LIMIT_LIVE_CALLBACKS : LIMIT_CALLBACKS) ||
                 tally->loops > LIMIT_LOOPS;
  return is_over ? CUT_EVENTS : CUT_NONE;
}
