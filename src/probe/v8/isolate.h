/* The state that the probe has for each isolate that it watches. As in V8, a thread has one. */
#ifndef PROBE_V8_ISOLATE_H
#define PROBE_V8_ISOLATE_H

#include "probe/v8/v8.h"

/* The v8::Isolate starts with tables of addresses for generated code, within so many words. */
enum { ISOLATE_TABLE_WORDS = 4096 };
/* Its heap's own fields lie within so many. */
enum { ISOLATE_MOST_WORDS = 16384 };

/* Each part is private to the file of its name, here or in node/. */
struct isolate {
  napi_env env;
  void *in_v8; /* the v8::Isolate */

  struct js *js;
  struct heap *heap;
  struct intrinsics *intrinsics;
  struct frames *frames; /* NULL unless V8's frames are as expected */
  struct identities *identities;
  struct debugger *debugger; /* debug_hooks.c */
  struct owners *owners;
  struct scripts *scripts;
  struct stack_cache *stack_cache;
  struct breakpoints *breakpoints; /* NULL without line steps */
  struct secrets *secrets;
  struct values *values; /* NULL unless they are taken */
  struct layouts *layouts;
  struct sightings *sightings;
  struct variables *variables;
  struct activations *activations;
  struct steps *steps;
  struct followed *followed;
  struct reactions *reactions;
  struct job_queue *job_queue;
  struct promise_table *promise_table;
  struct promises *promises;
  struct names *names;
  struct closings *closings;
  struct handles *handles;
  struct io *io;
  struct work *work;
  GQueue connecting; /* http.c */
  struct timer_objects *timer_objects;
  struct resources *resources;
  GHashTable *open_wraps; /* wraps.c */
  GPtrArray *signals;

  /* An exception is about to unwind the stack up to this address. V8 may not be called. */
  void (*on_throw)(uintptr_t destination);

  uintptr_t stack_top;    /* chain.c */
  unsigned reentries;     /* async_hooks.c: of the running step's own scope */
  uint32_t exit_status;   /* process_events.c: what the `exit` event was given */
  bool is_in_hook;        /* steps.c */
  bool is_reading_stack;  /* errors.c */
  bool wraps_are_checked; /* wraps.c */
};

extern _Thread_local struct isolate *isolate;

/* Makes it this thread's. v8_bind must have succeeded. */
void isolate_start(napi_env env);

#endif
