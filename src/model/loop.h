/* All that one event loop did, for reading. Nothing is replayed and there are no snapshots: each
 * occurrence keeps the moments at which it moved, and the state at any moment is looked up from
 * those. */
#ifndef MODEL_LOOP_H
#define MODEL_LOOP_H

#include "model/spans.h"
#include "source/lesson.h"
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
  MOMENT_LEAVE,
  MOMENT_PROMISE,
  MOMENT_SETTLE,
  MOMENT_SAMPLE,
  MOMENT_MESSAGE,
  MOMENT_KIND_COUNT
};

/* The `detail` of a line step. */
enum line_change {
  LINE_MOVED,
  LINE_CREPT /* further along the same line */,
  LINE_CALLED,
  LINE_RETURNED, /* from a call that was not seen to leave */
  LINE_STARTED,  /* the step's own callback */
  LINE_RESUMED,
  LINE_THROWN_TO, /* or else moved, with some exception on the way */
};

/* To keep the loop for so long is to stall it. */
enum { STALL_US = 50000 };

enum { TIME_BITS = 48, MOMENT_KIND_BITS = 7, PHASE_BITS = 4, DETAIL_BITS = 5 };
_Static_assert(MOMENT_KIND_COUNT <= 1 << MOMENT_KIND_BITS, "a moment has no room for its kind");

struct moment {
  __extension__ uint64_t time_us : TIME_BITS, kind : MOMENT_KIND_BITS, phase : PHASE_BITS;
  __extension__ uint64_t detail : DETAIL_BITS; /* a reason, a line_change, a truth value */
  /* The occurrence, chunk, note, departure, promise, sample or message; a wait's timeout; or the
   * frame before a line step. */
  uint32_t subject;
  uint32_t frame; /* the call stack, as far as it is known; or 0 */
};

struct site {
  const struct source *source;
  uint32_t line, column;
  const char *function;  /* "" if it has no name */
  uint32_t claims;       /* steps that turned out to be the user's here */
  uint32_t last_promise; /* made here, and neither a reaction's nor a wrapper */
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
  uint32_t first; /* occurrence */
};

struct occurrence {
  uint32_t origin;
  uint32_t scheduled, ready, begun, ended; /* moments, or 0; ended but never begun is dropped */
  uint32_t parent;                         /* the step in which it was scheduled, or made */
  uint32_t previous, next;                 /* of the same timer, handle or chain of requests */
  uint32_t repeat;                         /* 2 for the second from the same origin */
  uint32_t delay_ms, age_us;
  uint32_t entry_site; /* where the user's code was first seen in a step thought internal */
  uint32_t last_note;
  uint32_t title, job; /* its latest title, and the pool's work on it; or 0 */
  uint32_t slot;       /* in the spans of the place where it is */
  uint16_t max_depth;  /* 0 without line steps */
  uint8_t ready_queue; /* the queue in which it was seen ready */
  uint8_t queue;       /* the one from which it ran */
  bool is_users : 1, was_claimed : 1, is_stand_in : 1, starts_unreferenced : 1;
  bool is_inferred : 1, is_rejected : 1, is_module : 1, is_script : 1;
  bool handlers_are_known : 1, handles_value : 1, handles_reason : 1; /* of a `then` */
  bool is_passive : 1, was_made_earlier : 1, starts_request : 1;
  bool has_reaction : 1, was_cut_short : 1; /* by a throw or an exit */
};

struct note {
  enum note_kind kind;
  uint32_t moment, id, site, promise;
  uint32_t frame;   /* of an error: the stack from which it was thrown, if that was seen */
  uint32_t earlier; /* note on the same occurrence */
  const char *text, *subject, *outcome;
};

/* What a handle or a request is called from `moment` on. */
struct title {
  uint32_t moment;
  uint32_t earlier; /* for the same handle */
  const char *text, *detail;
  const char *with_values; /* or "" */
  bool is_request, is_accepted;
  uint32_t repeat; /* 2 for the second request of this name */
};

/* The pool's work on an occurrence. */
struct pool_job {
  uint32_t id;
  bool had_to_queue;
  int64_t submitted_us, started_us, ended_us;
};

/* A look at the stack during a long step. */
struct sample {
  uint32_t frame, flags;
  const char *function,
      *path; /* of a package's frame above that; the path is NULL if there is none */
  uint32_t line;
};

/* One end of a message between two loops. */
struct message {
  uint32_t moment;
  uint32_t other_moment;
  const struct loop *other; /* NULL until that end has been seen */
  bool is_received;
};

/* From `moment` on, the loop's events came as the run's stretch of this number. */
struct stretch_of_run {
  uint32_t moment, number;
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

/* A call leaves the stack. The moment's `detail` says how. */
struct departure {
  uint32_t moment, frame, value;
};

/* An occurrence that waits on a promise, settles one, or both. */
struct reaction {
  uint32_t id, awaited, promise;
  uint32_t next_waiter; /* on the same promise */
  /* One that `all`, `race`, `any` or `allSettled` made is an element of their promise. */
  uint32_t owner, next_element;
  uint32_t arrival; /* 1 for the first of those to run */
};

struct promise {
  uint32_t made, settled; /* moments */
  uint32_t value;
  uint32_t maker; /* the reaction of the `then` that returned it */
  uint32_t first_waiter, last_waiter, first_element, last_element; /* reactions */
  uint32_t element_count, arrivals;
  uint32_t earlier; /* that was its site's last_promise */
  uint8_t state;    /* in the end */
  bool is_foreign : 1, settled_unseen : 1;
  bool is_wrapper : 1;     /* that a combinator put round a plain value */
  bool lacks_elements : 1; /* there were more than are followed */
};

/* A variable has this value from `moment` on. */
struct change {
  uint32_t moment, value, detail;
  uint32_t cause; /* the moment after which the code on top of the stack made it; 0 if unknown */
  bool is_new;    /* it is not the first, and differs from the one before */
};

struct variable {
  const char *name;
  const GArray *changes; /* NULL before the first */
};

/* A link in the list of what the frames on the stack can see. */
struct binding {
  uint32_t variable, rest;
  uint32_t caller; /* the next BOUND_FRAME */
  uint16_t length; /* from here to that */
  uint8_t bound_as;
};

/* From `moment` to the end of its step, the top frame sees `binding`; with 0, that is not known. */
struct reading {
  uint32_t moment, binding;
};

/* Microtasks that ran one after another, by their places among the steps. */
struct drain {
  uint32_t first, end;
  uint32_t first_bred; /* that joined its queue only during the drain; 0 if none did */
};

struct step_start {
  uint32_t begun, id;
};

/* Element 0 of each numbered array is blank, so that "none" can be looked up like any other. What
 * readers work out from a loop, they may attach with g_dataset_id_set_data_full. */
struct loop {
  enum runtime_id runtime;
  const char *runtime_version; /* such as "node 20.1.0"; NULL until the probe has started */
  const char *script;          /* that its process or thread was started with; or "" */
  uint32_t start_flags, libuv_version;
  uint32_t pid, thread;
  const GPtrArray *siblings; /* all the run's loops, in the order of their start */
  uint32_t number; /* from 1, in the order in which they came to the user's code; 0 until then */
  uint32_t pool_threads;               /* 0 if that is not known */
  const struct source *main_source;    /* the first that was seen, or NULL */
  const struct source *opening_source; /* the same, or what that was generated from */

  const GArray *moments, *occurrences, *origins, *sites, *frames, *notes, *chunks, *doubts;
  const GArray *departures, *promises, *reactions, *values, *variables, *bindings, *readings;
  const GArray *titles, *jobs, *samples, *messages, *stretches;
  const GArray *steps, *users_steps; /* struct step_start */
  const GArray *lanes[QUEUE_COUNT];  /* the moments at which the user's steps from each began */
  const GArray *long_steps;          /* those that took a millisecond or more */
  const GArray *drains;              /* those that took STALL_US or more, and the latest */
  const GArray *sightings;           /* the moments that may tell on which line a step is */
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
LOOP_ACCESSOR(departure, departures)
LOOP_ACCESSOR(promise, promises)
LOOP_ACCESSOR(reaction, reactions)
LOOP_ACCESSOR(variable, variables)
LOOP_ACCESSOR(binding, bindings)
LOOP_ACCESSOR(reading, readings)
LOOP_ACCESSOR(title, titles)
LOOP_ACCESSOR(pool_job, jobs)
LOOP_ACCESSOR(sample, samples)
LOOP_ACCESSOR(message, messages)

/* Its preview; NULL for 0. */
static inline const char *loop_value(const struct loop *loop, uint32_t number) {
  return g_array_index(loop->values, const char *, number);
}

static inline const struct site *loop_site_of_frame(const struct loop *loop, uint32_t frame) {
  return loop_site(loop, loop_frame(loop, frame)->site);
}

/* The frame itself or, for a call into the runtime, the function that makes it. */
static inline uint32_t loop_own_frame(const struct loop *loop, uint32_t frame) {
  return loop_frame(loop, frame)->is_call ? loop_frame(loop, frame)->caller : frame;
}

static inline uint32_t site_shown_line(const struct site *site) {
  return lesson_line_number(site->source, site->line);
}

/* It must have a source. */
static inline uint32_t site_offset(const struct site *site) {
  return source_offset(site->source, site->line, site->column);
}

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
