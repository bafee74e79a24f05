#include "model/state.h"

#include "source/sorted.h"

/* Chains of internal occurrences can be as long as a run; no answer is worth a longer walk. */
enum { LONGEST_WALK = 100000 };

bool state_shows(struct lens lens, uint32_t id) {
  const struct occurrence *occurrence = model_occurrence(lens.model, id);
  return id != 0 &&
         (lens.internals || (occurrence->is_users && lens.at >= occurrence->visible_from));
}

const GArray *state_steps(struct lens lens) {
  return lens.internals ? lens.model->steps : lens.model->users_steps;
}

uint32_t state_steps_begun(struct lens lens) {
  return count_up_to(state_steps(lens), offsetof(struct step_start, begun), lens.at);
}

uint32_t state_step_id(const GArray *steps, uint32_t index) {
  return index < steps->len ? g_array_index(steps, struct step_start, index).id : 0;
}

uint32_t state_next_users_step(const struct model *model, uint32_t id) {
  struct lens lens = {.model = model, .at = model_occurrence(model, id)->begun};
  return state_step_id(model->users_steps, state_steps_begun(lens));
}

uint32_t state_running(struct lens lens) {
  lens.internals = true;
  uint32_t id = state_step_id(lens.model->steps, state_steps_begun(lens) - 1);
  uint32_t ended = model_occurrence(lens.model, id)->ended;
  return ended == 0 || ended > lens.at ? id : 0;
}

uint32_t state_turn(struct lens lens) {
  return count_up_to(lens.model->turns, 0, lens.at);
}

uint32_t state_output_length(struct lens lens) {
  uint32_t count = count_up_to(lens.model->chunks, offsetof(struct chunk, moment), lens.at);
  return model_chunk(lens.model, count - 1)->end;
}

uint32_t state_next_phase(struct lens lens, enum phase phase) {
  const GArray *phases = lens.model->phases;
  uint32_t first = count_up_to(phases, 0, lens.at);
  for (uint32_t i = first; i < phases->len && i < first + 2 * PHASE_COUNT; i++)
    if (model_moment(lens.model, g_array_index(phases, uint32_t, i))->phase == phase)
      return g_array_index(phases, uint32_t, i);
  return 0;
}

uint32_t state_parent(struct lens lens, uint32_t id) {
  for (int walked = 0; id != 0 && walked < LONGEST_WALK; walked++) {
    const struct occurrence *occurrence = model_occurrence(lens.model, id);
    id = occurrence->parent ? occurrence->parent : occurrence->previous;
    const struct occurrence *parent = model_occurrence(lens.model, id);
    if (parent->begun && (lens.internals || parent->is_users))
      return id;
  }
  return 0;
}

uint32_t state_first_trip(const struct model *model, uint32_t id) {
  for (int walked = 0; model_kind(model, id) == KIND_POOL && walked < LONGEST_WALK; walked++) {
    uint32_t previous = model_occurrence(model, id)->previous;
    if (previous == 0)
      break;
    id = previous;
  }
  return id;
}

uint32_t state_outcome(const struct model *model, uint32_t id) {
  for (int walked = 0; walked < LONGEST_WALK; walked++) {
    const struct occurrence *occurrence = model_occurrence(model, id);
    if (occurrence->is_users || occurrence->next == 0)
      break;
    id = occurrence->next;
  }
  return id;
}

static uint64_t end_time(const struct model *model, uint32_t id) {
  uint32_t ended = model_occurrence(model, id)->ended;
  return model_time(model, ended ? ended : model_last_moment(model));
}

uint64_t state_duration_us(const struct model *model, uint32_t id) {
  return end_time(model, id) - model_time(model, model_occurrence(model, id)->begun);
}

bool state_is_timer(const struct model *model, uint32_t id) {
  return kind_queue(model_kind(model, id)) == QUEUE_TIMERS;
}

int64_t state_due_us(const struct model *model, uint32_t id) {
  const struct occurrence *timer = model_occurrence(model, id);
  return (int64_t)model_time(model, timer->scheduled) - timer->age_us +
         timer->delay_ms * INT64_C(1000);
}

uint64_t state_lateness_us(const struct model *model, uint32_t id) {
  int64_t begun = (int64_t)model_time(model, model_occurrence(model, id)->begun);
  return (uint64_t)MAX(begun - state_due_us(model, id), 0);
}

bool state_is_referenced(struct lens lens, uint32_t id) {
  const struct occurrence *occurrence = model_occurrence(lens.model, id);
  for (uint32_t n = occurrence->last_note; n != 0; n = model_note(lens.model, n)->earlier) {
    const struct note *note = model_note(lens.model, n);
    if (note->moment <= lens.at && (note->kind == NOTE_REF || note->kind == NOTE_UNREF))
      return note->kind == NOTE_REF;
  }
  return !occurrence->starts_unreferenced;
}

const struct note *state_note(const struct model *model, uint32_t id, enum note_kind kind) {
  uint32_t number = model_occurrence(model, id)->last_note;
  while (number != 0 && model_note(model, number)->kind != kind)
    number = model_note(model, number)->earlier;
  return number ? model_note(model, number) : NULL;
}

uint32_t state_blocker(const struct model *model, uint32_t timer) {
  int64_t due = state_due_us(model, timer);
  uint32_t count = count_up_to(model->long_steps, offsetof(struct step_start, begun),
                               model_occurrence(model, timer)->begun - 1);
  uint32_t blocker = 0;
  int64_t longest = 0;
  for (uint32_t i = count; i > 0 && count - i < LONGEST_WALK; i--) {
    uint32_t id = state_step_id(model->long_steps, i - 1);
    int64_t overdue_at_end = (int64_t)end_time(model, id) - due;
    if (overdue_at_end <= 0)
      break;
    int64_t blocked = MIN(overdue_at_end, (int64_t)state_duration_us(model, id));
    if (blocked > longest) {
      longest = blocked;
      blocker = id;
    }
  }
  return blocker;
}
