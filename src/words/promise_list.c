#include "words/promise_list.h"

#include "model/promises.h"
#include "model/throws.h"
#include "words/promise_names.h"
#include "words/text.h"

enum { MOST_PROMISES = 200, MOST_WAITERS = 8, MOST_PASSED_OVER = 2000, NAME_COLUMNS = 24 };

static struct label waiter_name(struct lens lens, const struct reaction *waiter) {
  const struct loop *loop = lens.loop;
  const char *package = loop_origin_of(loop, waiter->id)->name;
  if (!loop_occurrence(loop, waiter->id)->is_users)
    return label_format("%s", *package ? package : "code of Node's or a package's");
  return promises_is_shown(loop, promises_target(waiter))
             ? promise_label(loop, promises_target(waiter))
             : label_at(lens, waiter->id);
}

/* "" once there is nothing more to say of it. */
static struct label tell_waiter(struct lens lens, const struct reaction *waiter) {
  const struct loop *loop = lens.loop;
  const struct occurrence *occurrence = loop_occurrence(loop, waiter->id);
  struct label name = waiter_name(lens, waiter);
  if (!state_has_joined(lens, waiter->id))
    return label_format("%s waits on it", name.text);
  if (!occurrence->begun || occurrence->begun > lens.at)
    return label_format("%s is queued for it", name.text);
  if (!occurrence->is_rejected)
    return (struct label){""};
  uint32_t decided = loop_promise(loop, waiter->owner)->settled;
  if (decided && decided < occurrence->begun)
    return label_format("%s had settled, and ignored the rejection", name.text);
  if (!occurrence->is_users || !promises_takes_rejection(loop, waiter))
    return label_format("the rejection went on to %s", name.text);
  if (loop_kind(loop, waiter->id) == KIND_AWAIT)
    return label_format("the catch on line %u, in %s, took the rejection",
                        throws_catch_of_await(loop, waiter->id), name.text);
  return label_format("%s took the rejection", name.text);
}

static void list_waiters(GString *text, struct lens lens, uint32_t promise) {
  const struct loop *loop = lens.loop;
  int met = 0;
  int told = 0;
  for (uint32_t each = loop_promise(loop, promise)->first_waiter; each;
       each = loop_reaction(loop, each)->next_waiter) {
    const struct reaction *waiter = loop_reaction(loop, each);
    if (loop_occurrence(loop, waiter->id)->scheduled > lens.at)
      break;
    if (told == MOST_WAITERS || ++met > MOST_PASSED_OVER) {
      g_string_append(text, "  ╰─ and more\n");
      break;
    }
    struct label line = tell_waiter(lens, waiter);
    told += *line.text != '\0';
    if (*line.text)
      g_string_append_printf(text, "  ╰─ %s\n", line.text);
  }
  if (met == 0 && promises_state(lens, promise) == PROMISE_REJECTED)
    g_string_append(text, "  ╰─ nobody has taken the rejection\n");
}

static void list_promise(GString *text, struct lens lens, uint32_t number) {
  static const char *const marks[] = {
      [PROMISE_PENDING] = "○", [PROMISE_FULFILLED] = "✓", [PROMISE_REJECTED] = "✗"};
  const struct loop *loop = lens.loop;
  const struct promise *promise = loop_promise(loop, number);
  enum promise_state state = promises_state(lens, number);
  g_string_append_printf(text, "%s ", marks[state]);
  text_append_padded(text, promise_label(loop, number).text, NAME_COLUMNS);
  g_string_append_printf(text, "  %s",
                         state == PROMISE_PENDING ? "pending" : promise_outcome(loop, number).text);
  const struct reaction *decider =
      promises_reaction_of(loop, state_running(lens_at(lens, promise->settled)));
  if (state == PROMISE_PENDING && promise->element_count && !promise->lacks_elements)
    g_string_append_printf(text, ", %u of %u", promises_arrivals(lens, number),
                           promise->element_count);
  else if (state != PROMISE_PENDING && decider->owner == number &&
           promises_is_shown(loop, decider->awaited))
    g_string_append_printf(text, ", decided by %s", promise_label(loop, decider->awaited).text);
  list_waiters(g_string_append_c(text, '\n'), lens, number);
}

char *promise_list_text(struct lens lens) {
  uint32_t made = promises_made(lens);
  uint32_t earlier = made - MIN(made, MOST_PROMISES);
  GString *text = g_string_new(NULL);
  for (uint32_t each = earlier + 1; each <= made; each++)
    if (promises_is_shown(lens.loop, each))
      list_promise(text, lens, each);
  if (earlier)
    g_string_prepend(text, "The latest of those that were followed:\n");
  if (text->len == 0)
    g_string_assign(text, "No promise has been seen so far.");
  return g_string_free(text, false);
}
