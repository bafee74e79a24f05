#include "words/promise_story.h"

#include "model/promises.h"
#include "model/throws.h"
#include "source/syntax.h"
#include "words/calls.h"
#include "words/promise_names.h"

/* To open a sentence. */
static struct label the_promise(const struct loop *loop, uint32_t promise) {
  return promises_is_shown(loop, promise)
             ? label_format("The promise “%s”", promise_label(loop, promise).text)
             : label_format("Its promise");
}

static struct label quoted(const struct loop *loop, uint32_t promise, const char *otherwise) {
  return promises_is_shown(loop, promise) ? label_format("“%s”", promise_label(loop, promise).text)
                                          : label_format("%s", otherwise);
}

char *promise_story_made(struct lens lens) {
  return g_strdup_printf("%s is made, and is pending.",
                         the_promise(lens.loop, lens_moment(lens)->subject).text);
}

static bool is_plain_value(const struct loop *loop, const struct reaction *element) {
  const struct promise *awaited = loop_promise(loop, element->awaited);
  return awaited->is_wrapper && awaited->settled == awaited->made + 1;
}

static struct label element_name(const struct loop *loop, const struct reaction *element) {
  return quoted(loop, element->awaited,
                is_plain_value(loop, element) ? "an element that was no promise"
                                              : "one of its elements");
}

static struct label tell_decider(const struct loop *loop, const struct reaction *element) {
  const struct promise *owner = loop_promise(loop, element->owner);
  struct label method = label_of_scheduler(loop, element->id);
  bool is_race = g_str_equal(method.text, "race");
  bool is_first = is_race || g_str_equal(method.text, "any") == (owner->state == PROMISE_FULFILLED);
  bool takes_either = is_race || g_str_equal(method.text, "allSettled");
  return label_format(", as %s was the %s to %s%s", element_name(loop, element).text,
                      is_first ? "first" : "last", takes_either ? "settle" : "be ",
                      takes_either ? "" : promise_state_name(owner->state));
}

static struct label tell_cause(struct lens lens, uint32_t number) {
  const struct loop *loop = lens.loop;
  uint32_t id = state_running(lens);
  const struct reaction *reaction = promises_reaction_of(loop, id);
  const char *verb = loop_promise(loop, number)->state == PROMISE_REJECTED ? "thrown" : "returned";
  bool is_target = promises_target(reaction) == number && state_shows(lens, id);
  if (is_target && reaction->owner)
    return tell_decider(loop, reaction);
  if (is_target && loop_kind(loop, id) == KIND_ADOPT_SETTLE)
    return label_format(", as it follows %s",
                        quoted(loop, reaction->awaited, "the one that it was resolved with").text);
  if (is_target && loop_kind(loop, id) == KIND_ADOPT_CALL)
    return label_format(", by the thenable that it was resolved with");
  const struct moment *before = loop_moment(loop, lens.at - 1);
  if (before->kind == MOMENT_LEAVE && before->detail == LEFT_BY_THROW && before->frame &&
      before->frame == promises_frame(loop, number))
    return label_format(", as its executor has thrown");
  if (is_target && label_is_passed_over(loop, id))
    return label_format(", which has passed through");
  if (is_target && loop_kind(loop, id) == KIND_THEN &&
      g_str_equal(label_of_scheduler(loop, id).text, "finally"))
    return (struct label){""};
  if (is_target && loop_kind(loop, id) == KIND_THEN)
    return label_format(", as its handler has %s", verb);
  if (promises_is_of_async_call(loop, number) && (is_target || lens_moment(lens)->frame))
    return label_format(", as its function has %s", verb);
  return state_shows(lens, id) && !loop_promise(loop, number)->is_foreign
             ? label_format(", by %s", calls_name_top(lens).text)
             : (struct label){""};
}

char *promise_story_settled(struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t number = lens_moment(lens)->subject;
  const struct promise *promise = loop_promise(loop, number);
  if (promise->made == lens.at - 1 && !promises_is_of_async_call(loop, number))
    return g_strdup_printf("%s is %s %s.", the_promise(loop, number).text,
                           promise->is_foreign ? "already" : "made, and is at once",
                           promise_outcome(loop, number).text);
  uint32_t waiter = loop_reaction(loop, promise->first_waiter)->id;
  bool is_alone = !waiter || loop_occurrence(loop, waiter)->scheduled > lens.at;
  return g_strdup_printf("%s is %s%s.%s", the_promise(loop, number).text,
                         promise_outcome(loop, number).text, tell_cause(lens, number).text,
                         is_alone && promise->state == PROMISE_REJECTED ? " It has no handler yet."
                                                                        : "");
}

static bool is_yield(const struct loop *loop, uint32_t id) {
  const struct site *site = loop_site(loop, loop_origin_of(loop, id)->site);
  return site->source && syntax_is_word(site->source, site_offset(site), "yield");
}

/* What follows `joins the promise queue`. */
static struct label why_at_once(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  const struct reaction *reaction = promises_reaction_of(loop, id);
  switch (loop_kind(loop, id)) {
  case KIND_AWAIT:
    if (is_yield(loop, id))
      return label_format(": an async generator awaits what it yields.");
    if (occurrence->is_rejected)
      return label_format(": %s is already rejected, but await first suspends the function.",
                          quoted(loop, reaction->awaited, "the awaited promise").text);
    return label_format(": await suspends the function even when the value is there.");
  case KIND_THEN:
    return label_format(" at once, because %s is already %s.",
                        quoted(loop, reaction->awaited, "its promise").text,
                        occurrence->is_rejected ? "rejected" : "fulfilled");
  case KIND_ADOPT_CALL:
    return label_format(": %s was resolved with another promise or a thenable, and stays pending "
                        "while it follows that.",
                        quoted(loop, reaction->promise, "a promise").text);
  default:
    return label_format(": V8 needs a job to pass a result from promise to promise.%s",
                        occurrence->is_inferred ? " (Inferred.)" : "");
  }
}

char *promise_story_scheduled(struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t id = lens_moment(lens)->subject;
  uint32_t awaited = promises_reaction_of(loop, id)->awaited;
  struct label label = label_at(lens, id);
  if (loop_occurrence(loop, id)->ready == lens.at)
    return g_strdup_printf("%s joins the %s%s", label.text,
                           label_of_queue(lens, QUEUE_PROMISE).text, why_at_once(loop, id).text);
  if (loop_kind(loop, id) == KIND_AWAIT)
    return g_strdup_printf("%s waits: the function is suspended until %s settles.", label.text,
                           quoted(loop, awaited, "the awaited promise").text);
  if (loop_kind(loop, id) == KIND_THEN)
    return g_strdup_printf("%s waits: %s is still pending, so it is in no queue yet.", label.text,
                           quoted(loop, awaited, "its promise").text);
  return g_strdup_printf("%s waits for %s to settle.", label.text,
                         quoted(loop, awaited, "the inner promise").text);
}

char *promise_story_ready(struct lens lens) {
  uint32_t id = lens_moment(lens)->subject;
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  return g_strdup_printf("%s is %s, so %s joins the %s.%s",
                         the_promise(lens.loop, promises_reaction_of(lens.loop, id)->awaited).text,
                         occurrence->is_rejected ? "rejected" : "fulfilled",
                         label_at(lens, id).text, label_of_queue(lens, QUEUE_PROMISE).text,
                         occurrence->is_inferred ? " (Its place there is inferred.)" : "");
}

static char *tell_progress(const struct loop *loop, const struct reaction *element) {
  const struct promise *owner = loop_promise(loop, element->owner);
  struct label name = quoted(loop, element->owner, "the combined promise");
  if (owner->settled && owner->settled < loop_occurrence(loop, element->id)->begun)
    return g_strdup_printf("It comes too late: %s has settled, and ignores the outcome of %s.",
                           name.text, element_name(loop, element).text);
  GString *text = g_string_new(NULL);
  const char *value = loop_value(loop, loop_promise(loop, element->awaited)->value);
  if (is_plain_value(loop, element))
    g_string_printf(text, "It hands %s an element that was no promise%s%s", name.text,
                    value ? ", " : "", value ? value : "");
  else
    g_string_printf(text, "It tells %s that %s is %s", name.text, element_name(loop, element).text,
                    promise_outcome(loop, element->awaited).text);
  if (!owner->lacks_elements)
    g_string_append_printf(text, ": %u of %u", element->arrival, owner->element_count);
  return g_string_free(g_string_append_c(text, '.'), false);
}

static char *tell_passing(const struct loop *loop, uint32_t id) {
  const struct site *call = loop_site(loop, loop_origin_of(loop, id)->site);
  bool is_rejected = loop_occurrence(loop, id)->is_rejected;
  bool is_then = g_str_equal(label_of_scheduler(loop, id).text, "then");
  const char *value =
      loop_value(loop, loop_promise(loop, promises_reaction_of(loop, id)->awaited)->value);
  struct label what = label_format("the %s%s%s", is_rejected ? "rejection" : "value",
                                   value ? " " : "", value ? value : "");
  bool is_meant =
      is_then || is_rejected || g_str_equal(label_of_scheduler(loop, id).text, "finally");
  g_autofree char *given =
      call->source && is_meant
          ? syntax_argument(call->source, site_offset(call), is_then && is_rejected)
          : NULL;
  if (given)
    return g_strdup_printf(
        "Its argument, %s, is not a function, so %s passes through; that takes a job.", given,
        what.text);
  return g_strdup_printf(
      "Its promise was %s, and it has no handler for that, so %s passes through; that takes a job.",
      is_rejected ? "rejected" : "fulfilled", what.text);
}

/* `the rejection of “charge()”, Error: x`. */
static char *tell_rejection(const struct loop *loop, uint32_t promise) {
  const char *value = loop_value(loop, loop_promise(loop, promise)->value);
  uint32_t first = promises_first_rejected(loop, promise);
  GString *text = g_string_new("the rejection");
  if (promises_is_shown(loop, first))
    g_string_append_printf(text, " %s %s", first == promise ? "of" : "that began at",
                           quoted(loop, first, "").text);
  if (value)
    g_string_append_printf(text, " (%s)", value);
  return g_string_free(text, false);
}

static char *tell_taking(const struct loop *loop, uint32_t id) {
  g_autofree char *rejection = tell_rejection(loop, promises_reaction_of(loop, id)->awaited);
  if (loop_kind(loop, id) == KIND_THEN)
    return g_str_equal(label_of_scheduler(loop, id).text, "finally")
               ? NULL
               : g_strdup_printf("It takes %s.", rejection);
  uint32_t line = throws_catch_of_await(loop, id);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "It was resumed by a throw: its await threw %s", rejection);
  if (line)
    g_string_append_printf(text, ", and the catch on line %u took it", line);
  return g_string_free(g_string_append_c(text, '.'), false);
}

char *promise_story_of_step(const struct loop *loop, uint32_t id) {
  const struct reaction *reaction = promises_reaction_of(loop, id);
  enum kind kind = loop_kind(loop, id);
  if (kind == KIND_ADOPT_CALL)
    return g_strdup_printf(
        "Adopting, 1 of 2: a job of its own calls the then of what %s was resolved with.",
        quoted(loop, reaction->promise, "a promise").text);
  if (kind == KIND_ADOPT_SETTLE)
    return g_strdup_printf("Adopting, 2 of 2: the outcome of %s passes to %s.",
                           quoted(loop, reaction->awaited, "the inner promise").text,
                           quoted(loop, reaction->promise, "the outer one").text);
  if (reaction->owner && reaction->awaited)
    return tell_progress(loop, reaction);
  if (label_is_passed_over(loop, id))
    return tell_passing(loop, id);
  const struct occurrence *step = loop_occurrence(loop, id);
  return step->is_rejected && step->is_users && !step->was_claimed &&
                 (kind == KIND_THEN || kind == KIND_AWAIT)
             ? tell_taking(loop, id)
             : NULL;
}
