#include "probe/node/activations.h"

#include "probe/loop/recorder.h"
#include "probe/node/values.h"
#include "probe/node/variables.h"
#include "probe/v8/identities.h"

enum { MOST_FRAMES_READ = 24 };

struct activation {
  uint32_t depth;
  frame_pointer frame;
  napi_value function, generator; /* held */
  struct users_frame place;       /* where it was last seen */
  const struct layout *last_stop;
  GHashTable *store;
  bool is_returning, is_unwound;
  uint32_t result;
};

struct activations {
  GPtrArray *stack;
  bool has_seen_throw; /* since the last line step */
};

static void free_activation(gpointer data) {
  struct activation *activation = data;
  js_release(&activation->function);
  js_release(&activation->generator);
  g_hash_table_unref(activation->store);
  g_free(activation);
}

/* 0 is the top. NULL beyond the last. */
static struct activation *from_top(guint index) {
  const GPtrArray *stack = isolate->activations->stack;
  return index < stack->len ? stack->pdata[stack->len - 1 - index] : NULL;
}

static void pop(void) {
  GPtrArray *stack = isolate->activations->stack;
  g_ptr_array_remove_index(stack, stack->len - 1);
}

static bool is_suspended(const struct activation *activation) {
  return activation->generator && frames_generator_is_suspended(activation->generator);
}

/* What is left of a frame may still look like it, so this proves only that one has gone. */
static bool has_left(const struct activation *activation) {
  return activation->is_returning || activation->is_unwound || is_suspended(activation) ||
         activation->frame[FRAME_FUNCTION] != heap_word_of(activation->function);
}

static void note_throw(uintptr_t destination) {
  isolate->activations->has_seen_throw = true;
  frame_pointer frame = CHAIN_HERE;
  struct activation *each;
  for (guint i = 0; (each = from_top(i)) && (uintptr_t)each->frame < destination; i++) {
    while (frame && frame < each->frame)
      frame = chain_caller(frame);
    each->is_unwound = each->is_unwound || (frame && frame == each->frame && !has_left(each));
  }
}

void activations_start(void) {
  isolate->activations = g_new(struct activations, 1);
  *isolate->activations =
      (struct activations){g_ptr_array_new_with_free_func(free_activation), false};
  isolate->on_throw = note_throw;
  layouts_start();
  sightings_start();
  variables_start();
}

static bool is_on_stack(const struct activation *activation) {
  return !has_left(activation) && chain_callee(activation->frame);
}

static enum leaving how_suspended(napi_value function) {
  if (!v8.is_generator_function(function))
    return LEFT_AT_AWAIT;
  return v8.is_async_function(function) ? LEFT_AT_AWAIT_OR_YIELD : LEFT_AT_YIELD;
}

static void leave(void) {
  HANDLE_SCOPE;
  const struct activation *activation = from_top(0);
  struct event event = {.type = EVENT_LEAVE,
                        .leave = {LEFT_BY_RETURN, activation->place.frame, activation->result}};
  napi_value promise =
      activation->generator ? frames_promise_of_async_call(activation->generator) : NULL;
  variables_look_back();
  if (is_suspended(activation)) {
    event.leave.how = how_suspended(activation->function);
  } else if (promise) {
    enum promise_state state = v8.promise_state(promise);
    event.leave.how = state == PROMISE_REJECTED ? LEFT_REJECTING : LEFT_RESOLVING;
    if (state != PROMISE_PENDING && values_can_be_taken())
      event.leave.value = values_record(v8.promise_result(promise), NULL);
  } else if (activation->is_unwound) {
    event.leave.how = LEFT_BY_THROW;
  } else if (!activation->is_returning && isolate->activations->has_seen_throw &&
             v8.is_async_function(activation->function)) {
    event.leave.how = LEFT_REJECTING; /* an async generator catches all that it throws */
  }
  record(&event);
  pop();
}

void activations_prune(uint32_t depth) {
  while (from_top(0) && (has_left(from_top(0)) || (depth != 0 && from_top(0)->depth > depth)))
    leave();
}

void activations_end_step(enum end_reason reason) {
  while (from_top(0))
    (reason == END_EXITED || is_on_stack(from_top(0)) ? pop : leave)();
  variables_look_away();
}

void activations_lose_sight(void) {
  if (from_top(0) && !from_top(0)->is_returning)
    pop();
  variables_look_away();
}

static void unref_store(gpointer store) {
  g_hash_table_unref(store);
}

/* Returns the flags of its first line step. */
static uint32_t push(frame_pointer frame, uint32_t depth) {
  struct activation *activation = g_new(struct activation, 1);
  *activation = (struct activation){.depth = depth, .frame = frame};
  g_ptr_array_add(isolate->activations->stack, activation);
  js_hold(&activation->function, frames_slot(frame, FRAME_FUNCTION));
  napi_value generator = frames_generator(frame, depth == 1);
  GHashTable *earlier = generator ? identities_get(generator) : NULL;
  activation->store = earlier ? g_hash_table_ref(earlier) : sightings_new_store();
  if (generator)
    js_hold(&activation->generator, generator);
  if (generator && !earlier)
    identities_set(generator, g_hash_table_ref(activation->store), unref_store);
  return earlier ? LINE_RESUMES : LINE_ENTERS;
}

/* A frame that is not followed, such as a constructor before its first statement, leaves a gap. */
static void read_variables(bool is_at_stop, napi_value result) {
  struct frame_to_read frames[MOST_FRAMES_READ] = {0};
  uint32_t count = 0;
  struct activation *each;
  for (guint i = 0; (each = from_top(i)) && from_top(0)->depth - each->depth < MOST_FRAMES_READ;
       i++) {
    if (i > 0 && !is_on_stack(each))
      break;
    struct standpoint at = {each->frame, &each->place, is_at_stop && i == 0, each->is_returning,
                            each->last_stop};
    const struct layout *layout = layouts_at(&at);
    each->last_stop = at.is_stopped ? layout : each->last_stop;
    count = from_top(0)->depth - each->depth + 1;
    frames[count - 1] = (struct frame_to_read){each->frame, layout, each->store, i ? NULL : result};
  }
  variables_read(frames, (int)count);
}

static void note_places(const GArray *frames) {
  for (guint i = 0; from_top(i); i++)
    from_top(i)->place = g_array_index(frames, struct users_frame, from_top(i)->depth - 1);
}

void activations_step(const struct stop *stop, const GArray *frames, uint32_t depth) {
  uint32_t innermost = g_array_index(frames, struct users_frame, frames->len - 1).frame;
  frame_pointer frame = isolate->frames && depth != 0 ? frames_stopped_at(stop) : NULL;
  if (!frame) {
    if (isolate->values)
      variables_read(NULL, 0);
    record_line(innermost, 0);
    return;
  }
  while (from_top(0) && (from_top(0)->frame < frame ||
                         (from_top(0)->frame > frame && from_top(0)->depth >= depth)))
    leave();
  uint32_t flags = from_top(0) && from_top(0)->frame == frame ? 0 : push(frame, depth);
  flags |= isolate->activations->has_seen_throw ? LINE_AFTER_THROW : 0;
  struct activation *top = from_top(0);
  top->depth = depth;
  top->is_returning = frames_is_returning(stop);
  note_places(frames);
  /* What an async function or a generator hands back is not what its `return` was given. */
  napi_value result = top->is_returning && !top->generator ? (napi_value)stop->accumulator : NULL;
  if (isolate->values)
    read_variables(true, result);
  if (result && values_can_be_taken())
    top->result = values_record(result, NULL);
  isolate->activations->has_seen_throw = false;
  record_line(innermost, flags);
}

napi_value activations_note_await(uint32_t depth) {
  const struct activation *top = from_top(0);
  if (!top || top->depth != depth || !top->generator || !is_on_stack(top))
    return NULL;
  if (isolate->values)
    read_variables(false, NULL);
  return frames_promise_of_async_call(top->generator);
}
