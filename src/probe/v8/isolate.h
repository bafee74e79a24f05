/* The state that the probe has for each isolate that it watches. As in V8, a thread has one. */
#ifndef PROBE_V8_ISOLATE_H
#define PROBE_V8_ISOLATE_H

#include "probe/v8/v8.h"

/* Each part is private to the file of its name, here or in node/. */
struct isolate {
  napi_env env;
  void *in_v8; /* the v8::Isolate */

  struct js *js;
  struct debugger *debugger; /* debug_hooks.c */
  struct scripts *scripts;
  struct stack_cache *stack_cache;
  struct breakpoints *breakpoints; /* NULL without line steps */
  struct steps *steps;
  struct job_queue *job_queue;
  struct promises *promises;
  struct io *io;
  struct timer_objects *timer_objects;
  GHashTable *resources; /* by async id */

  unsigned reentries;     /* async_hooks.c: of the running step's own scope */
  bool is_reading_stack;  /* errors.c */
  bool wraps_are_checked; /* wraps.c */
};

extern _Thread_local struct isolate *isolate;

/* Makes it this thread's. v8_bind must have succeeded. */
void isolate_start(napi_env env);

#endif
