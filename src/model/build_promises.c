#include "model/build_promises.h"

#include "model/promises.h"

bool build_promise(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t frame = event->promise.frame;
  if (frame >= loop->frames->len || loop_frame(loop, frame)->site == 0)
    return false;
  uint32_t number = loop->promises->len;
  struct site *site = EDIT(site, loop, loop_frame(loop, frame)->site);
  /* An async function has its promise before its first line step, and so before it is shown. */
  uint32_t known_frame = builder->known_frame;
  struct promise promise = {.made = building_add_moment(builder, MOMENT_PROMISE, number, 0, frame),
                            .earlier = site->last_promise,
                            .is_foreign = event->promise.is_foreign};
  builder->known_frame = known_frame;
  if (!promise.is_foreign)
    site->last_promise = number;
  APPEND(loop->promises, promise);
  return true;
}

/* For an async function that has run off its end, V8's stack still gives the last statement. The
 * line step that has just been taken has its closing brace. */
static uint32_t frame_of_settling(const struct loop *loop, uint32_t promise, uint32_t sampled) {
  const struct moment *last = loop_moment(loop, loop_last_moment(loop));
  const struct site *stepped = loop_site_of_frame(loop, last->frame);
  const struct site *site = loop_site_of_frame(loop, sampled);
  bool is_behind = last->kind == MOMENT_LINE && sampled && site->source == stepped->source &&
                   loop_frame(loop, sampled)->caller == loop_frame(loop, last->frame)->caller &&
                   site->line < stepped->line;
  return is_behind && promises_is_of_async_call(loop, promise) ? last->frame : sampled;
}

bool build_settle(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t number = event->settle.promise;
  if (number == 0 || number >= loop->promises->len || loop_promise(loop, number)->settled ||
      event->settle.state == PROMISE_PENDING || event->settle.state > PROMISE_REJECTED ||
      event->settle.frame >= loop->frames->len || event->settle.value >= loop->values->len)
    return false;
  struct promise *promise = EDIT(promise, loop, number);
  promise->settled = building_add_moment(builder, MOMENT_SETTLE, number, 0,
                                         frame_of_settling(loop, number, event->settle.frame));
  promise->state = (uint8_t)event->settle.state;
  promise->value = event->settle.value;
  promise->settled_unseen = event->settle.was_earlier;
  return true;
}

/* A combinator makes its own promise, and then for each element a `then`, perhaps after a wrapper.
 * All that is at one site, so its own is what remains there when the others are taken away. */
static void find_owner(struct loop *loop, struct reaction *reaction) {
  struct site *site = EDIT(site, loop, loop_origin_of(loop, reaction->id)->site);
  if (reaction->promise == 0) {
    EDIT(promise, loop, site->last_promise)->lacks_elements = site->last_promise != 0;
    return;
  }
  EDIT(promise, loop, reaction->promise)->maker = loop->reactions->len;
  if (site->last_promise == reaction->promise)
    site->last_promise = loop_promise(loop, reaction->promise)->earlier;
  struct promise *awaited = EDIT(promise, loop, reaction->awaited);
  if (site->last_promise == reaction->awaited && awaited->earlier) {
    awaited->is_wrapper = true;
    site->last_promise = awaited->earlier;
  }
  reaction->owner = site->last_promise;
}

void build_reaction(struct builder *builder, uint32_t id, const struct event *schedule) {
  struct loop *loop = &builder->loop;
  uint32_t number = loop->reactions->len;
  struct reaction reaction = {
      .id = id, .awaited = schedule->schedule.awaited, .promise = schedule->schedule.promise};
  if (loop_kind(loop, id) == KIND_THEN)
    find_owner(loop, &reaction);
  if (!reaction.awaited && !reaction.promise)
    return;
  EDIT(occurrence, loop, id)->has_reaction = true;
  APPEND(loop->reactions, reaction);
  if (reaction.awaited) {
    struct promise *awaited = EDIT(promise, loop, reaction.awaited);
    *(awaited->last_waiter ? &EDIT(reaction, loop, awaited->last_waiter)->next_waiter
                           : &awaited->first_waiter) = number;
    awaited->last_waiter = number;
  }
  if (reaction.owner) {
    struct promise *owner = EDIT(promise, loop, reaction.owner);
    *(owner->last_element ? &EDIT(reaction, loop, owner->last_element)->next_element
                          : &owner->first_element) = number;
    owner->last_element = number;
    owner->element_count++;
  }
}

void build_arrival(struct builder *builder, uint32_t id) {
  struct reaction *reaction = (struct reaction *)promises_reaction_of(&builder->loop, id);
  if (reaction->owner)
    reaction->arrival = ++EDIT(promise, &builder->loop, reaction->owner)->arrivals;
}
