#include "model/promises.h"

#include "base/sorted.h"
#include "model/throws.h"
#include "source/expressions.h"
#include "source/syntax.h"

const struct reaction *promises_reaction_of(const struct loop *loop, uint32_t id) {
  return loop_reaction(loop,
                       loop_occurrence(loop, id)->has_reaction
                           ? count_up_to(loop->reactions, offsetof(struct reaction, id), id) - 1
                           : 0);
}

uint32_t promises_made(struct lens lens) {
  return count_up_to(lens.loop->promises, offsetof(struct promise, made), lens.at) - 1;
}

enum promise_state promises_state(struct lens lens, uint32_t number) {
  const struct promise *promise = loop_promise(lens.loop, number);
  return promise->settled <= lens.at || promise->settled_unseen ? promise->state : PROMISE_PENDING;
}

uint32_t promises_frame(const struct loop *loop, uint32_t promise) {
  return loop_own_frame(loop, loop_moment(loop, loop_promise(loop, promise)->made)->frame);
}

bool promises_is_of_async_call(const struct loop *loop, uint32_t promise) {
  const struct site *site = loop_site_of_frame(loop, promises_frame(loop, promise));
  return site->source && !loop_promise(loop, promise)->is_foreign &&
         expressions_starts_async_function(site->source, site_offset(site));
}

bool promises_is_shown(const struct loop *loop, uint32_t number) {
  const struct promise *promise = loop_promise(loop, number);
  const struct site *site = loop_site_of_frame(loop, promises_frame(loop, number));
  if (!site->source || promise->is_wrapper || loop_reaction(loop, promise->maker)->owner)
    return false;
  if (promise->is_foreign || promises_is_of_async_call(loop, number) ||
      expressions_is_call(site->source, site_offset(site)))
    return true;
  g_autofree char *import = expressions_import(site->source, site_offset(site));
  return import != NULL;
}

uint32_t promises_target(const struct reaction *reaction) {
  return reaction->owner ? reaction->owner : reaction->promise;
}

uint32_t promises_arrivals(struct lens lens, uint32_t promise) {
  const struct loop *loop = lens.loop;
  uint32_t count = 0;
  for (uint32_t each = loop_promise(loop, promise)->first_element; each;
       each = loop_reaction(loop, each)->next_element) {
    uint32_t begun = loop_occurrence(loop, loop_reaction(loop, each)->id)->begun;
    count += begun && begun <= lens.at;
  }
  return count;
}

static char *method_of(const struct loop *loop, uint32_t id) {
  const struct site *site = loop_site(loop, loop_origin_of(loop, id)->site);
  return site->source ? syntax_callee(site->source, site_offset(site)) : NULL;
}

/* Where the arguments themselves were not seen. */
static bool seems_to_pass(const struct loop *loop, uint32_t id, int argument) {
  const struct site *call = loop_site(loop, loop_origin_of(loop, id)->site);
  g_autofree char *handler =
      syntax_callback(call->source, site_offset(call), argument, GIST_TELLING);
  return handler && !g_str_equal(handler, "null") && !g_str_equal(handler, "undefined");
}

int promises_handler(const struct loop *loop, uint32_t id, bool is_rejected) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  g_autofree char *method = method_of(loop, id);
  bool is_then = g_strcmp0(method, "then") == 0;
  bool handles = is_rejected ? occurrence->handles_reason : occurrence->handles_value;
  if (!occurrence->handlers_are_known)
    handles = is_then ? seems_to_pass(loop, id, is_rejected)
                      : is_rejected || g_strcmp0(method, "catch") != 0;
  return handles ? is_then && is_rejected : -1;
}

bool promises_takes_rejection(const struct loop *loop, const struct reaction *reaction) {
  enum kind kind = loop_kind(loop, reaction->id);
  if (kind == KIND_AWAIT)
    return throws_catch_of_await(loop, reaction->id) != 0;
  if (kind != KIND_THEN)
    return false;
  g_autofree char *method = method_of(loop, reaction->id);
  if (reaction->owner)
    return g_strcmp0(method, "any") == 0 || g_strcmp0(method, "allSettled") == 0;
  return g_strcmp0(method, "finally") != 0 && promises_handler(loop, reaction->id, true) >= 0;
}

/* The promise whose rejection was handed on to this one, or 0. */
static uint32_t rejected_by(const struct loop *loop, uint32_t number) {
  const struct promise *promise = loop_promise(loop, number);
  uint32_t step = state_running((struct lens){.loop = loop, .at = promise->settled});
  const struct reaction *reaction = promises_reaction_of(loop, step);
  /* That of `finally` comes round through promises of V8's own. */
  const struct reaction *maker = loop_reaction(loop, promise->maker);
  if (promise->value && loop_promise(loop, maker->awaited)->value == promise->value &&
      !promises_is_shown(loop, reaction->awaited))
    reaction = maker;
  const struct promise *awaited = loop_promise(loop, reaction->awaited);
  bool is_handed_on = promise->state == PROMISE_REJECTED && awaited->state == PROMISE_REJECTED &&
                      awaited->settled < promise->settled && awaited->value == promise->value &&
                      promises_target(reaction) == number &&
                      !promises_takes_rejection(loop, reaction);
  return is_handed_on ? reaction->awaited : 0;
}

uint32_t promises_first_rejected(const struct loop *loop, uint32_t promise) {
  enum { LONGEST_CHAIN = 1000 };
  for (int walked = 0; walked < LONGEST_CHAIN; walked++) {
    uint32_t earlier = rejected_by(loop, promise);
    if (!earlier)
      return promise;
    promise = earlier;
  }
  return 0;
}
