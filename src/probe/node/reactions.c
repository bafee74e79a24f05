#include "probe/node/reactions.h"

#include "probe/v8/chain.h"
#include "probe/v8/heap.h"

enum {
  MOST_WATCHED = 256,
  MOST_SUSPECTS = 4,
  TRIES_FOR_A_FREE_PLACE = 8,
  FRAMES_SEARCHED = 10,
  PROMISE_REACTIONS = 3,
  LAST_WORD_OF_REACTION = 5,
  CAPABILITY_PROMISE = 1,
};

struct reactions {
  napi_value then, sample; /* held: Promise.prototype.then, and a plain promise */
  int target_word; /* of a reaction: the promise that it settles, or a capability for that */
  napi_value watched[MOST_WATCHED], suspects[MOST_SUSPECTS]; /* weak */
  unsigned next_watched, suspect_count;
};

void reactions_start(void) {
  struct reactions *reactions = isolate->reactions = g_new0(struct reactions, 1);
  napi_deferred never;
  napi_value parent;
  napi_create_promise(isolate->env, &never, &parent);
  js_hold(&reactions->then, js_preload_function("promiseThen"));
  napi_value child = js_call(parent, reactions->then, 0, NULL);
  js_hold(&reactions->sample, child);
  uintptr_t reaction = heap_field(parent, PROMISE_REACTIONS);
  for (int word = 1;
       heap_is_object(reaction) && word <= LAST_WORD_OF_REACTION && !reactions->target_word; word++)
    if (heap_fields(reaction)[word] == heap_word_of(child))
      reactions->target_word = word;
}

static uint32_t flag_for_argument(frame_pointer frame, int index, uint32_t flag) {
  bool is_given = (uintptr_t)index + 1 < frame[FRAME_ARGUMENT_COUNT];
  return is_given && js_is((napi_value)&frame[FRAME_FIRST_ARGUMENT + index], napi_function) ? flag
                                                                                            : 0;
}

uint32_t reactions_handlers(napi_value parent) {
  frame_pointer frame = CHAIN_HERE;
  for (int i = 0; i < FRAMES_SEARCHED && (frame = chain_caller(frame)); i++)
    if (frame[FRAME_FUNCTION] == heap_word_of(isolate->reactions->then) &&
        frame[FRAME_RECEIVER] == heap_word_of(parent))
      return SCHEDULE_HANDLERS_SEEN | flag_for_argument(frame, 0, SCHEDULE_ON_FULFILLED) |
             flag_for_argument(frame, 1, SCHEDULE_ON_REJECTED);
  return 0;
}

/* Plain promises start with one and the same map. */
bool reactions_is_of_subclass(napi_value new_promise) {
  if (heap_field(new_promise, 0) == heap_field(isolate->reactions->sample, 0))
    return false;
  char name[sizeof "Promise" + 1];
  js_short_string(v8.constructor_name(new_promise), name, sizeof name);
  return !g_str_equal(name, "Promise");
}

static bool is_pending(napi_value promise) {
  return promise && v8.promise_state(promise) == PROMISE_PENDING;
}

void reactions_watch(napi_value promise) {
  struct reactions *reactions = isolate->reactions;
  napi_value *place = NULL;
  for (int i = 0; i < TRIES_FOR_A_FREE_PLACE && (!place || is_pending(*place)); i++)
    place = &reactions->watched[reactions->next_watched++ % MOST_WATCHED];
  js_hold_weakly(place, promise);
}

void reactions_suspect(napi_value promise) {
  struct reactions *reactions = isolate->reactions;
  if (reactions->target_word)
    js_hold_weakly(&reactions->suspects[reactions->suspect_count++ % MOST_SUSPECTS], promise);
}

static napi_value *suspect_settled_by(uintptr_t reaction) {
  struct reactions *reactions = isolate->reactions;
  uintptr_t target = heap_fields(reaction)[reactions->target_word];
  for (napi_value *each = reactions->suspects; each < reactions->suspects + MOST_SUSPECTS; each++)
    if (*each && (target == heap_word_of(*each) ||
                  heap_fields(target)[CAPABILITY_PROMISE] == heap_word_of(*each)))
      return each;
  return NULL;
}

bool reactions_find(napi_value *suspect, napi_value *parent) {
  struct reactions *reactions = isolate->reactions;
  for (unsigned i = 0; reactions->suspect_count && i < MIN(reactions->next_watched, MOST_WATCHED);
       i++) {
    napi_value each = reactions->watched[i];
    uintptr_t reaction = is_pending(each) ? heap_field(each, PROMISE_REACTIONS) : 0;
    napi_value *found = heap_is_object(reaction) ? suspect_settled_by(reaction) : NULL;
    if (found) {
      *suspect = heap_handle(heap_word_of(*found));
      *parent = heap_handle(heap_word_of(each));
      js_release(found);
      return true;
    }
  }
  return false;
}

void reactions_clear_suspects(void) {
  struct reactions *reactions = isolate->reactions;
  for (unsigned i = 0; i < MIN(reactions->suspect_count, MOST_SUSPECTS); i++)
    js_release(&reactions->suspects[i]);
  reactions->suspect_count = 0;
}
