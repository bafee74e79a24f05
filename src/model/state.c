#include "model/state.h"

#include "base/sorted.h"

bool state_knows_owner(struct lens lens, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  if (!occurrence->was_claimed)
    return true;
  uint32_t late = lens.shown ? shown_late_claim(lens.shown, id) : 0;
  return lens.at >= (late ? late : occurrence->is_script ? occurrence->begun : 0);
}

bool state_shows(struct lens lens, uint32_t id) {
  return id != 0 && (lens.internals ||
                     (loop_occurrence(lens.loop, id)->is_users && state_knows_owner(lens, id)));
}

const GArray *state_steps(struct lens lens) {
  return lens.internals ? lens.loop->steps : lens.loop->users_steps;
}

uint32_t state_steps_begun(struct lens lens) {
  return count_up_to(state_steps(lens), offsetof(struct step_start, begun), lens.at);
}

uint32_t state_step_id(const GArray *steps, uint32_t index) {
  return index < steps->len ? g_array_index(steps, struct step_start, index).id : 0;
}

uint32_t state_next_users_step(const struct loop *loop, uint32_t id) {
  struct lens lens = {.loop = loop, .at = loop_occurrence(loop, id)->begun};
  return state_step_id(loop->users_steps, state_steps_begun(lens));
}

uint32_t state_running(struct lens lens) {
  lens.internals = true;
  uint32_t id = state_step_id(lens.loop->steps, state_steps_begun(lens) - 1);
  uint32_t ended = loop_occurrence(lens.loop, id)->ended;
  return ended == 0 || ended > lens.at ? id : 0;
}

bool state_frame_is_past(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  if (moment->kind != MOMENT_SCHEDULE)
    return moment->kind == MOMENT_END;
  const struct occurrence *occurrence = loop_occurrence(lens.loop, moment->subject);
  return occurrence->was_made_earlier ||
         (loop_kind(lens.loop, moment->subject) == KIND_HANDLE && occurrence->is_stand_in);
}

uint32_t state_running_or_ending(struct lens lens) {
  return lens_moment(lens)->kind == MOMENT_END ? lens_moment(lens)->subject : state_running(lens);
}

uint32_t state_present_step(struct lens lens) {
  return state_step_id(state_steps(lens), state_steps_begun(lens) - 1);
}

uint32_t state_turn(struct lens lens) {
  return count_up_to(lens.loop->turns, 0, lens.at);
}

uint32_t state_output_length(struct lens lens) {
  uint32_t count = count_up_to(lens.loop->chunks, offsetof(struct chunk, moment), lens.at);
  return loop_chunk(lens.loop, count - 1)->end;
}

uint32_t state_moment_of_byte(const struct loop *loop, uint32_t index) {
  return loop_chunk(loop, count_up_to(loop->chunks, offsetof(struct chunk, end), index))->moment;
}

uint32_t state_next_phase(struct lens lens, enum phase phase) {
  const GArray *phases = lens.loop->phases;
  uint32_t first = count_up_to(phases, 0, lens.at);
  for (uint32_t i = first; i < phases->len && i < first + 2 * PHASE_COUNT; i++)
    if (loop_moment(lens.loop, g_array_index(phases, uint32_t, i))->phase == phase)
      return g_array_index(phases, uint32_t, i);
  return 0;
}

uint32_t state_parent(struct lens lens, uint32_t id) {
  for (int walked = 0; id != 0 && walked < STATE_LONGEST_WALK; walked++) {
    const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
    id = occurrence->parent ? occurrence->parent : occurrence->previous;
    const struct occurrence *parent = loop_occurrence(lens.loop, id);
    if (parent->begun && (lens.internals || parent->is_users))
      return id;
  }
  return 0;
}

uint32_t state_first_trip(const struct loop *loop, uint32_t id) {
  for (int walked = 0; loop_kind(loop, id) == KIND_POOL && walked < STATE_LONGEST_WALK; walked++) {
    uint32_t previous = loop_occurrence(loop, id)->previous;
    if (previous == 0)
      break;
    id = previous;
  }
  return id;
}

uint32_t state_outcome(const struct loop *loop, uint32_t id) {
  for (int walked = 0; walked < STATE_LONGEST_WALK; walked++) {
    const struct occurrence *occurrence = loop_occurrence(loop, id);
    if (occurrence->is_users || occurrence->next == 0)
      break;
    id = occurrence->next;
  }
  return id;
}

uint64_t state_end_us(const struct loop *loop, uint32_t id) {
  uint32_t ended = loop_occurrence(loop, id)->ended;
  return loop_time(loop, ended ? ended : loop_last_moment(loop));
}

uint64_t state_duration_us(const struct loop *loop, uint32_t id) {
  return state_end_us(loop, id) - loop_time(loop, loop_occurrence(loop, id)->begun);
}

bool state_is_timer(const struct loop *loop, uint32_t id) {
  return kind_queue(loop_kind(loop, id)) == QUEUE_TIMERS;
}

int64_t state_started_us(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  return (int64_t)loop_time(loop, occurrence->scheduled) - occurrence->age_us;
}

int64_t state_due_us(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  if (state_is_timer(loop, id))
    return state_started_us(loop, id) + occurrence->delay_ms * INT64_C(1000);
  if (occurrence->job)
    return loop_pool_job(loop, occurrence->job)->ended_us;
  return (int64_t)loop_time(loop, occurrence->ready ? occurrence->ready : occurrence->begun);
}

uint64_t state_lateness_us(const struct loop *loop, uint32_t id) {
  int64_t begun = (int64_t)loop_time(loop, loop_occurrence(loop, id)->begun);
  return (uint64_t)MAX(begun - state_due_us(loop, id), 0);
}

bool state_was_seen_to_wait(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  return !occurrence->is_inferred || occurrence->begun != occurrence->scheduled + 1;
}

bool state_is_of_type(const struct loop *loop, uint32_t id, const char *type) {
  return g_str_equal(loop_origin_of(loop, id)->type, type);
}

const struct title *state_title(struct lens lens, uint32_t id) {
  uint32_t number = loop_occurrence(lens.loop, id)->title;
  for (int walked = 0; loop_title(lens.loop, number)->moment > lens.at; walked++)
    number = walked < STATE_LONGEST_WALK ? loop_title(lens.loop, number)->earlier : 0;
  return number ? loop_title(lens.loop, number) : NULL;
}

bool state_is_referenced(struct lens lens, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  for (uint32_t n = occurrence->last_note; n != 0; n = loop_note(lens.loop, n)->earlier) {
    const struct note *note = loop_note(lens.loop, n);
    if (note->moment <= lens.at && (note->kind == NOTE_REF || note->kind == NOTE_UNREF))
      return note->kind == NOTE_REF;
  }
  return !occurrence->starts_unreferenced;
}

const struct note *state_note(const struct loop *loop, uint32_t id, enum note_kind kind) {
  uint32_t number = loop_occurrence(loop, id)->last_note;
  while (number != 0 && loop_note(loop, number)->kind != kind)
    number = loop_note(loop, number)->earlier;
  return number ? loop_note(loop, number) : NULL;
}

const struct departure *state_departure(const struct loop *loop, uint32_t id) {
  const struct occurrence *step = loop_occurrence(loop, id);
  const struct departure *last = loop_departure(
      loop, count_up_to(loop->departures, offsetof(struct departure, moment), step->ended) - 1);
  return last->moment > step->begun && loop_frame(loop, last->frame)->depth == 1 ? last : NULL;
}

uint32_t state_blocker(const struct loop *loop, uint32_t late) {
  int64_t due = state_due_us(loop, late);
  uint32_t count = count_up_to(loop->long_steps, offsetof(struct step_start, begun),
                               loop_occurrence(loop, late)->begun - 1);
  uint32_t blocker = 0;
  int64_t longest = 0;
  for (uint32_t i = count; i > 0 && count - i < STATE_LONGEST_WALK; i--) {
    uint32_t id = state_step_id(loop->long_steps, i - 1);
    int64_t overdue_at_end = (int64_t)state_end_us(loop, id) - due;
    if (overdue_at_end <= 0)
      break;
    int64_t blocked = MIN(overdue_at_end, (int64_t)state_duration_us(loop, id));
    if (blocked > longest) {
      longest = blocked;
      blocker = id;
    }
  }
  return blocker;
}
