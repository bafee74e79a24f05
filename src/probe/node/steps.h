/* Where one of Node's steps ends and the next begins, and whose code a step runs. */
#ifndef PROBE_NODE_STEPS_H
#define PROBE_NODE_STEPS_H

#include "probe/node/stack.h"
#include "trace/event.h"

struct step {
  uint32_t id;
  enum kind kind;
  bool is_users;
  bool is_consoles;   /* it only finishes a write of the console's */
  bool is_open_ended; /* nothing tells of its end but the start of the next */
  /* The user's line on whose behalf it runs. What an internal step schedules inherits it. */
  uint32_t site;
  uint32_t body;    /* the site of its callback, if that is known and is the user's */
  uint32_t promise; /* the followed one that it is to settle, or 0 */
  GQuark package;   /* whose reaction it is, or 0 */
  /* The scope whose `after` ends it, or 0. */
  uint64_t async_id;
};

/* Begins the script's, which for a worker lies in a scope. */
void steps_start(uint64_t async_id);

/* Ends the running step, if there is one. The queue is the kind's, or else the present phase's. */
void steps_begin(struct step step);
/* For a callback that was not seen to wait. */
void steps_begin_unannounced(struct step step, const char *name);
void steps_end(enum end_reason reason);

/* gate_catch_up, where V8 or Node-API has opened a handle scope. */
void steps_catch_up_in_hook(void);

/* Its id is 0 between steps. */
const struct step *steps_running(void);

/* The running step has the user's code on this stack. It runs no JavaScript. */
void steps_claim(const struct sample *sample);

/* If the user's code is on this stack, the running step is the user's. Returns the sample. */
struct sample steps_notice(struct sample sample);

/* steps_notice of the present stack, for a hook. */
struct sample steps_sample(void);

/* The same from anywhere, reduced to the frame of the user's call into Node. */
uint32_t steps_calling_frame(void);

/* The user's line on whose behalf something is being scheduled, or 0. */
uint32_t steps_responsible_site(const struct sample *sample);

#endif
