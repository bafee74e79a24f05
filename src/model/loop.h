/* All that one event loop did, for reading. Nothing is replayed and there are no snapshots: each
 * occurrence keeps the moments at which it moved, and the state at any moment is looked up from
 * those. */
#ifndef MODEL_LOOP_H
#define MODEL_LOOP_H

#include "model/spans.h"
#include "source/source.h"
#include "trace/event.h"

enum moment_kind {
  MOMENT_START, /* moment 0: nothing has run */
  MOMENT_PHASE,
  MOMENT_WAIT,
  MOMENT_WAKE,
  MOMENT_SCHEDULE,
  MOMENT_READY,
  MOMENT_DROP,
  MOMENT_BEGIN,
  MOMENT_END,
  MOMENT_LINE,
  MOMENT_OUTPUT,
  MOMENT_NOTE,
  MOMENT_EXIT,
  MOMENT_KIND_COUNT
};

/* The `detail` of a line step. */
enum line_change {
  LINE_MOVED,
  LINE_CREPT /* further along the same line */,
  LINE_CALLED,
  LINE_RETURNED
};

enum { TIME_BITS = 48, MOMENT_KIND_BITS = 7, PHASE_BITS = 4, DETAIL_BITS = 5 };
_Static_assert(MOMENT_KIND_COUNT <= 1 << MOMENT_KIND_BITS, "a moment has no room for its kind");

struct moment {
  __extension__ uint64_t time_us : TIME_BITS, kind : MOMENT_KIND_BITS, phase : PHASE_BITS;
  __extension__ uint64_t detail : DETAIL_BITS; /* a reason, a line_change, a truth value */
  /* The occurrence; the chunk or note; a wait's timeout; or the frame before a line step. */
  uint32_t subject;
  uint32_t frame; /* the call stack, as far as it is known; or 0 */
};

struct site {
  const struct source *source;
  uint32_t line, column;
  const char *function; /* "" if it has no name */
  uint32_t claims;      /* steps that turned out to be the user's here */
};

struct frame {
  uint32_t caller, site; /* no site: the frames that lie beyond the depth that is read */
  uint32_t depth;        /* in the user's own functions */
  bool is_call;
};

struct origin {
  enum kind kind;
  uint32_t site, body;
  const char *name, *type;
  uint32_t repeats;
};

struct occurrence {
  uint32_t origin;
  uint32_t scheduled, ready, begun, ended; /* moments, or 0; ended but never begun is dropped */
  uint32_t parent;                         /* the step that was running when it was scheduled */
  uint32_t previous, next;                 /* of the same timer, handle or chain of requests */
  uint32_t repeat;                         /* 2 for the second from the same origin */
  uint32_t delay_ms, age_us;
  uint32_t entry_site; /* where the user's code was first seen in a step thought internal */
  uint32_t last_note;
  uint32_t slot;       /* in the spans of the place where it is */
  uint16_t max_depth;  /* 0 without line steps */
  uint8_t ready_queue; /* the queue in which it was seen ready */
  uint8_t queue;       /* the one from which it ran */
  bool is_users : 1, was_claimed : 1, is_stand_in : 1, starts_unreferenced : 1;
  bool is_inferred : 1, is_rejected : 1, is_module : 1, is_script : 1;
};

struct note {
  enum note_kind kind;
  uint32_t moment, id, site;
  uint32_t earlier; /* note on the same occurrence */
  const char *text, *subject, *outcome;
};

/* Some of the output: the bytes up to `end`, from where the chunk before it ends. */
struct chunk {
  uint32_t moment, end;
  uint8_t fd;
};

/* By `moment`, the clock may have run ahead by `total_us` since the start. */
struct doubt {
  uint32_t moment;
  uint64_t total_us;
};

struct step_start {
  uint32_t begun, id;
};

/* Element 0 of each numbered array is blank, so that "none" can be looked up like any other. What
 * readers work out from a loop, they may attach with g_dataset_id_set_data_full. */
struct loop {
  enum runtime_id runtime;
  const char *runtime_version; /* such as "node 20.1.0"; NULL until the probe has started */
  uint32_t start_flags, libuv_version;
  uint32_t pool_threads;            /* 0 if that is not known */
  const struct source *main_source; /* the first that was seen, or NULL */

  const GArray *moments, *occurrences, *origins, *sites, *frames, *notes, *chunks, *doubts;
  const GArray *steps, *users_steps; /* struct step_start */
  const GArray *long_steps;          /* those that took a millisecond or more */
  const GArray *claims;              /* the occurrences that were claimed, in that order */
  const GArray *deliberate_waits;    /* the moments at which they end */
  const GArray *phases, *turns;      /* the moments at which they start */
  const GByteArray *output;
  struct spans ready[QUEUE_COUNT], waiting[QUEUE_COUNT];
  struct spans taken[QUEUE_COUNT]; /* by departure, for queues that are not first in, first out */

  uint32_t slowest_step; /* of the user's */
  uint32_t last_error;   /* a note */

  bool has_ended, was_told_to_exit;
  uint32_t exit_status, exit_signal;
  enum cut_reason cut;
};

#define LOOP_ACCESSOR(type, array)                                                                 \
  static inline const struct type *loop_##type(const struct loop *loop, uint32_t number) {         \
    return &g_array_index(loop->array, struct type, number);                                       \
  }
LOOP_ACCESSOR(moment, moments)
LOOP_ACCESSOR(occurrence, occurrences)
LOOP_ACCESSOR(origin, origins)
LOOP_ACCESSOR(site, sites)
LOOP_ACCESSOR(frame, frames)
LOOP_ACCESSOR(note, notes)
LOOP_ACCESSOR(chunk, chunks)
LOOP_ACCESSOR(doubt, doubts)

static inline uint32_t loop_last_moment(const struct loop *loop) {
  return loop->moments->len - 1;
}

static inline uint64_t loop_time(const struct loop *loop, uint32_t moment) {
  return loop_moment(loop, moment)->time_us;
}

static inline const struct origin *loop_origin_of(const struct loop *loop, uint32_t id) {
  return loop_origin(loop, loop_occurrence(loop, id)->origin);
}

static inline enum kind loop_kind(const struct loop *loop, uint32_t id) {
  return loop_origin_of(loop, id)->kind;
}

#endif
