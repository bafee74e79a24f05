/* The interpreter's frames, and the generator objects that stand for them while they are suspended.
 * None of this is public, so it is learnt from a trial, and used only if that succeeds. */
#ifndef PROBE_V8_FRAMES_H
#define PROBE_V8_FRAMES_H

#include "probe/v8/chain.h"
#include "probe/v8/contexts.h"
#include "probe/v8/debug_hooks.h"

/* The preload's trial is to be called with this, and stopped where it returns. */
enum { FRAMES_TRIAL_ARGUMENT = 7700 };
/* Sets isolate->frames if all is as expected. */
void frames_learn(const struct stop *stop);

frame_pointer frames_stopped_at(const struct stop *stop);
bool frames_is_returning(const struct stop *stop);
bool frames_is_ending_async_call(const struct stop *stop);

/* The slot serves as a handle. */
static inline napi_value frames_slot(frame_pointer frame, int slot) {
  return (napi_value)&frame[slot];
}

int frames_count_parameters(frame_pointer frame);

/* A variable of the running function's. */
struct frame_variable {
  const char *name; /* interned */
  enum { IN_FRAME, IN_CONTEXT, IN_MODULE } home;
  int slot;          /* in the frame */
  bool is_outermost; /* of the function's scopes */
};

/* Appends those that are in scope where the frame stands, innermost first, and then those of an ES
 * module around it. False if V8 cannot tell. Adds to `parses` how often V8 has parsed the function.
 */
bool frames_list_variables(frame_pointer frame, GArray *variables, int *parses);

/* The generator that is running in this frame, or NULL. An async function has one too, and so has
 * the body of an ES module. */
napi_value frames_generator(frame_pointer frame, bool may_be_module);
bool frames_generator_is_suspended(napi_value generator);
napi_value frames_promise_of_async_call(napi_value generator);

#endif
