/* The state of a loop at one moment, apart from its queues. */
#ifndef MODEL_STATE_H
#define MODEL_STATE_H

#include "base/level.h"
#include "model/shown.h"

/* Chains of occurrences can be as long as a run; no answer is worth a longer walk. */
enum { STATE_LONGEST_WALK = 100000 };

/* A moment, and how deep one looks into it. */
struct lens {
  const struct loop *loop;
  uint32_t at;
  bool internals;
  enum level level;
  const struct shown *shown;   /* NULL unless the loop is looked at while it grows */
  const struct strand *strand; /* to which moves are narrowed; or NULL */
};

static inline struct lens lens_at(struct lens lens, uint32_t moment) {
  lens.at = moment;
  return lens;
}

static inline const struct moment *lens_moment(struct lens lens) {
  return loop_moment(lens.loop, lens.at);
}

/* Everything, at the latest moment. */
static inline struct lens lens_at_edge(const struct loop *loop) {
  return (struct lens){.loop = loop, .at = loop_last_moment(loop), .internals = true};
}

/* False while the occurrence is still to be taken for internal, though it will be claimed. */
bool state_knows_owner(struct lens lens, uint32_t id);
bool state_shows(struct lens lens, uint32_t id);

/* Whether it has joined a queue by the lens's moment. It may have left that again. */
static inline bool state_has_joined(struct lens lens, uint32_t id) {
  uint32_t ready = loop_occurrence(lens.loop, id)->ready;
  return ready != 0 && ready <= lens.at;
}

/* The steps that the lens shows, as struct step_start, and how many of them have begun. */
const GArray *state_steps(struct lens lens);
uint32_t state_steps_begun(struct lens lens);
uint32_t state_step_id(const GArray *steps, uint32_t index);

/* The first of the user's steps to begin after this step, or 0. */
uint32_t state_next_users_step(const struct loop *loop, uint32_t id);

/* The callback that is on the stack, shown or not; or 0. */
uint32_t state_running(struct lens lens);
/* The same, or the one that ends at this very moment. */
uint32_t state_running_or_ending(struct lens lens);
/* Whether the moment's frame is no longer on the stack: it is where a callback ended, or where a
 * handle was made that the loop has only now begun to wait for. */
bool state_frame_is_past(struct lens lens);
/* The shown step that is on the stack, or else the latest that has run; 0 before the first. */
uint32_t state_present_step(struct lens lens);
uint32_t state_turn(struct lens lens);
uint32_t state_output_length(struct lens lens);
/* When the byte of the output with this index was printed. */
uint32_t state_moment_of_byte(const struct loop *loop, uint32_t index);
/* The first start of `phase` after the lens's moment, or 0. */
uint32_t state_next_phase(struct lens lens, enum phase phase);

/* The nearest shown step that led to this occurrence's being scheduled, or 0. */
uint32_t state_parent(struct lens lens, uint32_t id);
/* The first of the chain of internal trips that ended in this occurrence; else itself. */
uint32_t state_first_trip(const struct loop *loop, uint32_t id);
/* The user's callback that a stand-in leads to, or the last that it leads to. */
uint32_t state_outcome(const struct loop *loop, uint32_t id);

/* To the end of the run, for a step that never returns. */
uint64_t state_duration_us(const struct loop *loop, uint32_t id);
uint64_t state_end_us(const struct loop *loop, uint32_t id);
bool state_is_timer(const struct loop *loop, uint32_t id);
/* When it began to wait, which may be before that was seen. */
int64_t state_started_us(const struct loop *loop, uint32_t id);
/* When a timer is due, the pool finished a job, or anything else was seen to be ready. */
int64_t state_due_us(const struct loop *loop, uint32_t id);
uint64_t state_lateness_us(const struct loop *loop, uint32_t id);
bool state_is_referenced(struct lens lens, uint32_t id);
/* False for one that is scheduled only in name, as it begins. */
bool state_was_seen_to_wait(const struct loop *loop, uint32_t id);
bool state_is_of_type(const struct loop *loop, uint32_t id, const char *type);

/* What its owner would call it at the lens's moment, or NULL. */
const struct title *state_title(struct lens lens, uint32_t id);

/* The occurrence's latest note of this kind, or NULL. */
const struct note *state_note(const struct loop *loop, uint32_t id, enum note_kind kind);

/* How the step's own callback left the stack, or NULL if that was not seen. */
const struct departure *state_departure(const struct loop *loop, uint32_t id);

/* The step that took up most of the time for which this one was overdue, or 0. */
uint32_t state_blocker(const struct loop *loop, uint32_t late);

#endif
