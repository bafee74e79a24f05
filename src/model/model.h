/* A run, built from its events. Nothing is replayed and there are no snapshots: each occurrence
 * keeps the moments at which it moved, and the state at any moment is looked up from those. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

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
};

/* The `detail` of a line step. */
enum line_change {
  LINE_MOVED,
  LINE_CREPT /* further along the same line */,
  LINE_CALLED,
  LINE_RETURNED
};

#define LATEST_TIME_US ((UINT64_C(1) << 48) - 1)

struct moment {
  __extension__ uint64_t time_us : 48, kind : 4, phase : 4;
  __extension__ uint64_t detail : 8; /* a reason, a line_change, whether a wait was skipped… */
  /* The occurrence; the chunk or note; a wait's timeout; or the frame before a line step. */
  uint32_t subject;
  uint32_t frame; /* the call stack, as far as it is known; or 0 */
};

struct site {
  struct source *source;
  uint32_t line, column;
  const char *function;   /* "" if it has no name */
  uint32_t function_line; /* where that starts; 0 until whoever words the run has looked */
  uint32_t entries;       /* steps that turned out to be the user's here */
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
  /* If it turned out to be the user's only after some moments had been shown, they stay as shown.
   */
  uint32_t visible_from;
  uint32_t last_note;
  uint32_t slot;       /* in the spans of the place where it is */
  uint16_t max_depth;  /* 0 without line steps */
  uint8_t ready_queue; /* the queue in which it was seen ready */
  uint8_t queue;       /* the one from which it ran */
  bool is_users : 1, was_claimed : 1, is_stand_in : 1, starts_unreferenced : 1;
  bool is_inferred : 1, is_rejected : 1, is_module : 1;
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

/* Element 0 of each numbered array is blank, so that "none" can be looked up like any other. */
struct model {
  const char *runtime; /* NULL until the probe has started */
  uint32_t start_flags, libuv_version;
  uint32_t pool_threads;      /* 0 if that is not known */
  struct source *main_source; /* the first that was seen, or NULL */

  GArray *moments, *occurrences, *origins, *sites, *frames, *notes, *chunks, *doubts;
  GArray *steps, *users_steps; /* struct step_start */
  GArray *long_steps;          /* those that took a millisecond or more */
  GArray *deliberate_waits;    /* the moments at which they end */
  GArray *phases, *turns;      /* the moments at which they start */
  GByteArray *output;
  struct spans ready[QUEUE_COUNT], waiting[QUEUE_COUNT];
  struct spans taken[QUEUE_COUNT]; /* by departure, for queues that are not first in, first out */

  uint32_t slowest_step; /* of the user's */
  uint32_t last_error;   /* a note */

  bool has_ended, was_told_to_exit;
  uint32_t exit_status, exit_signal;
  enum cut_reason cut;

  uint32_t shown_until; /* set by whoever shows moments while events still arrive */
  GHashTable *memo;     /* gint64 → string, for whoever words the run; freed with it */

  /* Only for building. */
  GHashTable *sources;            /* by path */
  GPtrArray *files, *all_sources; /* by number; each once */
  GStringChunk *strings;
  uint64_t time_us;
  enum phase phase;
  uint32_t running, line_frame, known_frame;
};

struct model *model_new(void);
void model_free(struct model *model);

/* Returns false, having changed nothing that can be seen, if the event contradicts those before. */
bool model_apply(struct model *model, const struct event *event);

#define MODEL_ACCESSOR(type, array)                                                                \
  static inline struct type *model_##type(const struct model *model, uint32_t number) {            \
    return &g_array_index(model->array, struct type, number);                                      \
  }
MODEL_ACCESSOR(moment, moments)
MODEL_ACCESSOR(occurrence, occurrences)
MODEL_ACCESSOR(origin, origins)
MODEL_ACCESSOR(site, sites)
MODEL_ACCESSOR(frame, frames)
MODEL_ACCESSOR(note, notes)
MODEL_ACCESSOR(chunk, chunks)
MODEL_ACCESSOR(doubt, doubts)

static inline uint32_t model_last_moment(const struct model *model) {
  return model->moments->len - 1;
}

static inline uint64_t model_time(const struct model *model, uint32_t moment) {
  return model_moment(model, moment)->time_us;
}

static inline struct origin *model_origin_of(const struct model *model, uint32_t id) {
  return model_origin(model, model_occurrence(model, id)->origin);
}

static inline enum kind model_kind(const struct model *model, uint32_t id) {
  return model_origin_of(model, id)->kind;
}

#endif
