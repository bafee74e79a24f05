#include "model/scope.h"

#include "base/sorted.h"
#include "model/causes.h"

enum { LONGEST_SHORT_VALUE = 48, FURTHEST_SIBLING = 64, MOST_MOMENTS_BEFORE_FIRST_LINE = 16 };

static uint32_t readings_up_to(struct lens lens) {
  return count_up_to(lens.loop->readings, offsetof(struct reading, moment), lens.at);
}

uint32_t scope_of_top(struct lens lens) {
  if (!scope_is_recorded(lens.loop))
    return 0;
  const struct reading *reading = loop_reading(lens.loop, readings_up_to(lens) - 1);
  uint32_t running = state_running(lens);
  return running && reading->moment > loop_occurrence(lens.loop, running)->begun ? reading->binding
                                                                                 : 0;
}

uint32_t scope_read_at(struct lens lens) {
  return loop_reading(lens.loop, readings_up_to(lens) - 1)->moment;
}

/* The variable of that name, or 0. */
static uint32_t find_named(const struct loop *loop, uint32_t scope, const char *name) {
  for (const struct binding *each = scope_first(loop, scope); each; each = scope_next(loop, each))
    if (g_strcmp0(loop_variable(loop, each->variable)->name, name) == 0)
      return each->variable;
  return 0;
}

static uint32_t last_of_callback(struct lens lens, uint32_t id, bool only_line_steps) {
  const struct loop *loop = lens.loop;
  for (uint32_t i = readings_up_to(lens) - 1;
       loop_reading(loop, i)->moment > loop_occurrence(loop, id)->begun; i--) {
    const struct reading *reading = loop_reading(loop, i);
    const struct moment *moment = loop_moment(loop, reading->moment);
    if (loop_frame(loop, moment->frame)->depth == 1 &&
        (!only_line_steps || moment->kind == MOMENT_LINE))
      return reading->moment;
  }
  return 0;
}

uint32_t scope_last_reading(struct lens lens, uint32_t id) {
  return last_of_callback(lens, id, false);
}

uint32_t scope_last_line_step(struct lens lens, uint32_t id) {
  return last_of_callback(lens, id, true);
}

uint32_t scope_first_line_step(struct lens lens, uint32_t id) {
  uint32_t begun = loop_occurrence(lens.loop, id)->begun;
  for (uint32_t at = begun; at <= lens.at && at - begun < MOST_MOMENTS_BEFORE_FIRST_LINE; at++) {
    const struct moment *moment = loop_moment(lens.loop, at);
    if (moment->kind == MOMENT_LINE)
      return loop_frame(lens.loop, moment->frame)->depth == 1 ? at : 0;
  }
  return 0;
}

static const struct change *change_numbered(const GArray *changes, uint32_t index) {
  return &g_array_index(changes, struct change, index);
}

static uint32_t changes_up_to(struct lens lens, const GArray *changes) {
  return changes ? count_up_to(changes, offsetof(struct change, moment), lens.at) : 0;
}

const struct change *scope_change(struct lens lens, uint32_t variable) {
  static const struct change none;
  const GArray *changes = loop_variable(lens.loop, variable)->changes;
  uint32_t count = changes_up_to(lens, changes);
  return count ? change_numbered(changes, count - 1) : &none;
}

const char *scope_value(struct lens lens, uint32_t variable) {
  return loop_value(lens.loop, scope_change(lens, variable)->value);
}

const struct change *scope_last_change(struct lens lens, uint32_t variable) {
  const GArray *changes = loop_variable(lens.loop, variable)->changes;
  for (uint32_t i = changes_up_to(lens, changes); i-- > 0;)
    if (change_numbered(changes, i)->is_new)
      return change_numbered(changes, i);
  return NULL;
}

const struct change *scope_next_change(struct lens lens, uint32_t variable) {
  const GArray *changes = loop_variable(lens.loop, variable)->changes;
  for (uint32_t i = changes_up_to(lens, changes); changes && i < changes->len; i++) {
    const struct change *change = change_numbered(changes, i);
    if (change->is_new && change->moment <= loop_last_moment(lens.loop))
      return change;
  }
  return NULL;
}

bool scope_is_short(const struct loop *loop, const struct change *change) {
  return strlen(loop_value(loop, change->value)) <= LONGEST_SHORT_VALUE;
}

/* A resumed function may itself change a variable before its first line step, as in `n += await
 * f()`. So what is first seen there counts only if it is known to have been done earlier. */
static struct surprise surprise_in(struct lens lens, uint32_t variable, uint32_t since) {
  const struct change *last = scope_last_change(lens, variable);
  if (last && last->moment == lens.at && !last->cause && lens_moment(lens)->detail == LINE_RESUMED)
    last = scope_last_change(lens_at(lens, lens.at - 1), variable);
  const struct change *before = scope_change(lens_at(lens, since), variable);
  if (!last || last->moment <= since || !before->value || !last->value ||
      (before->value == last->value && before->detail == last->detail))
    return (struct surprise){0};
  /* Servers, sockets and their like change all the time, which surprises nobody. */
  if (!scope_is_short(lens.loop, before) || !scope_is_short(lens.loop, last))
    if (!last->cause || lens_moment(lens)->detail != LINE_RESUMED)
      return (struct surprise){0};
  uint32_t causes = 1;
  for (const struct change *each = last - 1; each > before && causes == 1; each--)
    causes +=
        each->is_new &&
        (!each->cause || !last->cause ||
         state_running(lens_at(lens, each->cause)) != state_running(lens_at(lens, last->cause)) ||
         loop_frame(lens.loop, loop_moment(lens.loop, each->cause)->frame)->caller !=
             loop_frame(lens.loop, loop_moment(lens.loop, last->cause)->frame)->caller);
  return (struct surprise){variable, before, last, causes};
}

struct surprise scope_surprise(struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t scope = scope_of_top(lens);
  uint32_t since = scope ? causes_latest_scheduling(loop, state_running(lens)) : 0;
  for (const struct binding *each = scope_first(loop, scope); since && each;
       each = scope_next(loop, each)) {
    if (each->bound_as == BOUND_UNUSED)
      continue;
    struct surprise surprise = surprise_in(lens, each->variable, since);
    if (surprise.variable)
      return surprise;
  }
  return (struct surprise){0};
}

static uint32_t sibling_of(struct lens lens, uint32_t id) {
  const struct loop *loop = lens.loop;
  const struct occurrence *own = loop_occurrence(loop, id);
  for (uint32_t other = id - MIN(id - 1, FURTHEST_SIBLING);
       other < loop->occurrences->len && other <= id + FURTHEST_SIBLING; other++) {
    const struct occurrence *each = loop_occurrence(loop, other);
    if (other != id && each->origin == own->origin && each->parent == own->parent)
      return other;
  }
  return 0;
}

uint32_t scope_own_copy(struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t id = state_running(lens);
  uint32_t scope = scope_of_top(lens);
  uint32_t sibling = scope ? sibling_of(lens, id) : 0;
  if (!sibling)
    return 0;
  uint32_t scheduled = loop_occurrence(loop, id)->scheduled;
  uint32_t others_scope = scope_of_top(lens_at(lens, loop_occurrence(loop, sibling)->scheduled));
  for (const struct binding *each = scope_first(loop, scope); each; each = scope_next(loop, each)) {
    uint32_t others = find_named(loop, others_scope, loop_variable(loop, each->variable)->name);
    const struct change *change = scope_change(lens, each->variable);
    if (each->bound_as == BOUND_OUTER && others && others != each->variable && change->value &&
        scope_is_short(loop, change) && change->moment <= scheduled &&
        change->value != scope_change(lens, others)->value)
      return each->variable;
  }
  return 0;
}
