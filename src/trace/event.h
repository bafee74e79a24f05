/* The event vocabulary: all that a probe can say about a run. docs/recordings.md is its reference.
 * The numbers are part of the recording format, so every list only grows at its end. */
#ifndef TRACE_EVENT_H
#define TRACE_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each phase has a queue of the same number. */
enum queue {
  QUEUE_MAIN,
  QUEUE_TIMERS,
  QUEUE_PENDING,
  QUEUE_IDLE,
  QUEUE_PREPARE,
  QUEUE_POLL,
  QUEUE_CHECK,
  QUEUE_CLOSE,
  QUEUE_PROCESS,
  QUEUE_NEXT_TICK,
  QUEUE_PROMISE,
  QUEUE_COUNT
};

enum phase {
  PHASE_MAIN,
  PHASE_TIMERS,
  PHASE_PENDING,
  PHASE_IDLE,
  PHASE_PREPARE,
  PHASE_POLL,
  PHASE_CHECK,
  PHASE_CLOSE,
  PHASE_EXIT,
  PHASE_COUNT
};

/* What sort of callback an occurrence is. */
enum kind {
  KIND_SCRIPT,
  KIND_TICK,
  KIND_MICROTASK, /* queueMicrotask, or the engine's promise job */
  KIND_THEN,
  KIND_AWAIT,
  KIND_ADOPT_CALL,   /* calls `then` on the thenable that a promise was resolved with */
  KIND_ADOPT_SETTLE, /* the reaction which that call registers */
  KIND_JOB,          /* a promise job that V8 queued without saying for which promise */
  KIND_TIMEOUT,
  KIND_INTERVAL,
  KIND_IMMEDIATE,
  KIND_POOL,    /* a request served by the thread pool */
  KIND_REQUEST, /* connect, write, shutdown and their like */
  KIND_HANDLE,  /* the next event of a socket, server, child or worker */
  KIND_CLOSE,
  KIND_IDLE,
  KIND_PREPARE,
  KIND_UNQUEUED, /* such as a listener of `process`: no queue holds it */
  KIND_COUNT
};

/* The name in the origin of a request whose last argument was the user's callback. */
#define ORIGIN_TAKES_CALLBACK "callback"

/* The types in the origins of a signal's listener, and of the callback of `server.close`. */
#define ORIGIN_SIGNAL "SIGNALWRAP"
#define ORIGIN_SERVER_CLOSE "SERVERCLOSE"

/* The name of the handle that reads standard input. */
#define NAME_OF_INPUT "stdin"

enum runtime_id { RUNTIME_NODE, RUNTIME_ENGINE, RUNTIME_COUNT };

enum start_flag {
  START_TIMERS_LAST = 1,
  START_NUDGED = 2,
  START_JSDOM = 4,
  START_COMMAND = 8, /* no loop, but what stands for a command: it has only output, and the end */
  START_UNWATCHED = 16, /* a process that could not be probed; the version's text says why */
};

enum message_flag { MESSAGE_RECEIVED = 1, MESSAGE_TO_PARENT = 2 };

/* Why a file is shown as it ran, though that is not what was written. */
enum generated {
  GENERATED_NOT,
  GENERATED_WITHOUT_MAP,
  GENERATED_MAP_UNREAD, /* it is missing, elsewhere, broken or too large */
  GENERATED_MAP_STALE,
  GENERATED_SOURCE_MISSING,
  GENERATED_COUNT
};

enum schedule_flag {
  SCHEDULE_USER = 1,     /* known already to be the user's own callback */
  SCHEDULE_STAND_IN = 2, /* what the user waits for, though this very callback may be internal */
  SCHEDULE_UNREF = 4,
  SCHEDULE_READY = 8, /* joins its kind's queue at once */
  SCHEDULE_INFERRED = 16,
  SCHEDULE_REJECTED = 32,
  /* Of a `then`: its two arguments were seen, and which of them are functions. */
  SCHEDULE_HANDLERS_SEEN = 64,
  SCHEDULE_ON_FULFILLED = 128,
  SCHEDULE_ON_REJECTED = 256,
  SCHEDULE_PASSIVE = 512,       /* by its nature it keeps no process alive */
  SCHEDULE_MADE_EARLIER = 1024, /* its frame is where it was made, and may have left the stack */
};

enum ready_flag {
  READY_INFERRED = 1, /* it joined no later than this; the very moment cannot be observed */
  READY_REJECTED = 2,
};

enum drop_reason { DROP_CLEARED, DROP_REFRESHED, DROP_STOPPED, DROP_SILENT, DROP_REASON_COUNT };

/* Where the user's code was entered, in a step that was not known to be the user's. */
enum entry { ENTRY_FUNCTION, ENTRY_SCRIPT, ENTRY_MODULE };

enum end_reason { END_RETURNED, END_THREW, END_EXITED, END_REASON_COUNT };

enum line_flag {
  LINE_ENTERS = 1,      /* it is the first of a call */
  LINE_RESUMES = 2,     /* it is the first since the call was suspended */
  LINE_AFTER_THROW = 4, /* something was thrown since the last */
};

/* How a call left the stack. */
enum leaving {
  LEFT_BY_RETURN,
  LEFT_BY_THROW,
  LEFT_AT_AWAIT,
  LEFT_AT_YIELD,
  LEFT_AT_AWAIT_OR_YIELD, /* an async generator */
  /* An async function's return and throw, which go to its promise and not to its caller. */
  LEFT_RESOLVING,
  LEFT_REJECTING,
  LEFT_COUNT
};

enum promise_state { PROMISE_PENDING, PROMISE_FULFILLED, PROMISE_REJECTED }; /* as in V8 */

/* What a variable is to one frame. BOUND_FRAME has no variable: each frame's start with it. */
enum bound_as {
  BOUND_FRAME,
  BOUND_THIS,
  BOUND_ARGUMENT, /* these are in order; a pattern has no variable */
  BOUND_LOCAL,
  BOUND_OUTER,
  BOUND_UNUSED,  /* outer, and never named in the function */
  BOUND_RESULT,  /* what the frame is about to return */
  BOUND_OMITTED, /* no variable: there are more than are taken */
  BOUND_COUNT
};

enum set_flag {
  SET_CHANGES = 1, /* it is not the first value, nor only a new detail of the same */
  SET_UNSEEN = 2,  /* the variable has been out of sight, so it is not known when */
};

enum note_kind {
  NOTE_LINES_USED_UP,
  NOTE_REF,
  NOTE_UNREF,
  NOTE_RESULT,    /* operation, subject and outcome of I/O, a NUL between each */
  NOTE_ERROR,     /* an uncaught exception */
  NOTE_WAITED,    /* the program has just spun on the clock, or blocked, while a timer was set */
  NOTE_CLEARED,   /* an interval, by its own callback */
  NOTE_UNHANDLED, /* a rejection; the text is the name of its error */
  NOTE_KIND_COUNT
};

enum sample_flag {
  SAMPLE_IS_AFTER = 1,      /* the time went to a native call that has returned since */
  SAMPLE_LOADS = 2,         /* a module is being loaded */
  SAMPLE_LOADS_RUNTIME = 4, /* one of the runtime's own */
};

enum name_flag {
  NAME_OF_REQUEST = 1,
  NAME_OF_STEP = 2,     /* the running step has received that request, and goes by its name */
  NAME_OF_ACCEPTED = 4, /* a connection to a server of the program's */
};

/* Why a run was not followed to its end. */
enum cut_reason {
  CUT_NONE,
  CUT_STEPS,
  CUT_EVENTS,
  CUT_OUTPUT,
  CUT_INTERRUPTED,
  CUT_TRUNCATED,
  CUT_SIZE,
  CUT_STOPPED, /* of a loop other than the first: it was terminated, or outlived its program */
  CUT_REASON_COUNT
};

enum event_type {
  EVENT_START,
  EVENT_FILE,
  EVENT_SITE,
  EVENT_FRAME,
  EVENT_ORIGIN,
  EVENT_PHASE,
  EVENT_WAIT,
  EVENT_WAKE,
  EVENT_SCHEDULE,
  EVENT_READY,
  EVENT_DROP,
  EVENT_BEGIN,
  EVENT_CLAIM,
  EVENT_END,
  EVENT_LINE,
  EVENT_OUTPUT,
  EVENT_NOTE,
  EVENT_EXIT,
  EVENT_DOUBT,
  EVENT_POOL,
  EVENT_LEAVE,
  EVENT_PROMISE,
  EVENT_SETTLE,
  EVENT_VALUE,
  EVENT_VARIABLE,
  EVENT_BINDING,
  EVENT_SET,
  EVENT_READING,
  EVENT_SAMPLE,
  EVENT_WORK,
  EVENT_NAME,
  EVENT_MESSAGE,
  EVENT_REAP,
  EVENT_TYPE_COUNT
};

enum { EVENT_MAX_FIELDS = 10, EVENT_MAX_TEXT = 32 << 20 };

enum { FIRST_LOOP = 0 }; /* its `exit` is the end of the run */

/* Loops are numbered from 0 in the order of their `start`. Within a loop, files, sites, frames,
 * origins, occurrences, promises, values, variables and bindings are each numbered from 1 in the
 * order of their events; 0 means none. */
struct event {
  uint32_t type; /* an enum event_type, or one that only a later loopscope knows */
  uint32_t loop;
  uint64_t elapsed_us; /* on the loop's clock, since its previous event */
  union {
    uint32_t fields[EVENT_MAX_FIELDS];
    struct {
      uint32_t flags, libuv_version, runtime; /* text: the runtime and its version, the script */
      uint32_t pid, thread;                   /* a worker's threadId, or 0 */
    } start;
    struct {
      uint32_t is_preview; /* sent before the program starts; takes no number. text: path, source */
      uint32_t generated;
      uint32_t is_of_main; /* the main script was generated from it */
    } file;
    struct {
      uint32_t file, line, column; /* text: the enclosing function's name */
    } site;
    struct {
      uint32_t caller, site, is_call; /* is_call: the runtime's function that `site` calls */
    } frame;
    struct {
      uint32_t kind, site, body; /* text: the callback's name, the resource's type */
    } origin;
    struct {
      uint32_t phase, starts_turn;
    } phase;
    struct {
      uint32_t timeout_ms; /* 0: no limit */
    } wait;
    struct {
      uint32_t skipped;
    } wake;
    struct {
      /* It was started `age_us` before this event. A timer is due `delay_ms` after that. */
      uint32_t origin, flags, frame, previous, delay_ms, age_us;
      uint32_t awaited, promise; /* a reaction waits on the first, on behalf of the second */
      uint32_t maker;            /* the step in which `frame` was, if that is not the running one */
    } schedule;
    struct {
      uint32_t id, queue, flags;
    } ready;
    struct {
      uint32_t id, reason, frame;
    } drop;
    struct {
      uint32_t id, queue;
    } begin;
    struct {
      uint32_t site, entry; /* the running callback turns out to run the user's code */
    } claim;
    struct {
      uint32_t reason;
    } end;
    struct {
      uint32_t frame, flags;
    } line;
    struct {
      uint32_t fd, frame, is_background; /* text: the bytes */
      uint32_t is_to_pass_on;            /* loopscope is to write them; never in a recording */
    } output;
    struct {
      uint32_t kind, id, site, promise;
    } note;
    struct {
      uint32_t status, signal, cut;
    } exit;
    struct {
      uint32_t us; /* so much more of the time that has passed may have been the probe's */
    } doubt;
    struct {
      uint32_t threads;
    } pool;
    struct {
      uint32_t how, frame, value;
    } leave;
    struct {
      uint32_t frame, is_foreign; /* made elsewhere; `frame` is where it was first waited on */
    } promise;
    struct {
      uint32_t promise, state, frame, was_earlier, value;
    } settle;
    struct {
      uint32_t frame, flags, line; /* text: a package's function above the frame, and its file */
    } sample;
    struct {
      /* The pool worked on it from one of these times before this event to the other. */
      uint32_t id, since_start_us, since_end_us;
      uint32_t followed_another; /* its thread had come straight from another job */
    } work;
    struct {
      uint32_t id, flags; /* text: a name, more about it, and the name with its values */
    } name;
    struct {
      uint32_t pid, thread; /* of the worker or the child, whichever way it goes */
      uint32_t flags, frame;
    } message;
    struct {
      uint32_t pid, status, signal; /* a child has ended */
    } reap;
    /* The rest have to do with values. Each takes effect at the next moment. A value and a variable
     * have only text: a preview, and a name. */
    struct {
      uint32_t variable, bound_as, rest; /* a list, innermost first */
    } binding;
    struct {
      uint32_t variable, value, flags, detail; /* no value: it is not initialized */
      uint32_t object;                         /* a hash of its identity, if it is one */
    } set;
    struct {
      uint32_t binding; /* what is in scope; 0 if nothing could be taken */
    } reading;
  };
  const char *text; /* borrowed, and not terminated */
  size_t text_length;
};

static inline bool event_ends_run(const struct event *event) {
  return event->type == EVENT_EXIT && event->loop == FIRST_LOOP;
}

/* Takes the values out of an event. False if nothing is left of it. */
bool event_remove_values(struct event *event);

const char *queue_name(enum queue queue);
const char *phase_name(enum phase phase);
const char *promise_state_name(enum promise_state state);

bool queue_is_first_in_first_out(enum queue queue);

/* The queue that a callback of this kind normally joins. */
enum queue kind_queue(enum kind kind);

#endif
