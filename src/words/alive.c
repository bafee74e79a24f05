#include "words/alive.h"

#include "model/findings.h"
#include "model/pool.h"
#include "model/queues.h"
#include "words/text.h"
#include "words/trace.h"

enum { MOST_KEEPERS = 40, MOST_AWAITS = 20 };

static const char *name_in(const struct title *title) {
  return *title->with_values ? title->with_values : title->text;
}

char *alive_describe(struct lens lens, uint32_t id) {
  const struct loop *loop = lens.loop;
  const struct title *title = state_title(lens, id);
  if (title)
    return g_strconcat(name_in(title), *title->detail ? ", " : NULL, title->detail, NULL);
  const char *resource = label_of_resource(loop, id);
  struct label label = label_at(lens, id);
  GString *text = g_string_new(resource);
  if (!g_str_has_prefix(label.text, resource))
    g_string_append_printf(text, " %s", label.text);
  if (state_is_timer(loop, id))
    g_string_append_printf(text, ", due at %s", text_duration(state_due_us(loop, id)).text);
  else if (loop_kind(loop, id) == KIND_POOL && pool_stage_of(lens, id) != POOL_THROUGH)
    g_string_append(text, pool_stage_of(lens, id) == POOL_QUEUED ? ", queued for a thread"
                                                                 : ", on a thread of the pool");
  return g_string_free(text, false);
}

static void append_keeper(GString *text, struct lens lens, uint32_t id) {
  const struct loop *loop = lens.loop;
  const struct title *title = state_title(lens, id);
  g_autofree char *description = title ? g_strdup(name_in(title)) : alive_describe(lens, id);
  struct label place = label_of_place(loop, loop_origin_of(loop, id)->site);
  g_string_append_printf(text, "  %s, created %s%s\n", description,
                         *place.text ? "at " : "by the runtime", place.text);
  if (title && *title->detail)
    g_string_append_printf(text, "      %s\n", title->detail);
  uint32_t made = causes_scheduling(loop, id);
  g_autoptr(GArray) stack = causes_stack(loop, made, loop_moment(loop, made)->frame);
  if (stack->len > 1)
    trace_append(text, loop, stack, "      ", UINT32_MAX);
}

static void append_keepers(GString *text, struct lens lens) {
  uint32_t running = state_running(lens);
  if (running)
    g_string_append_printf(text, "  %s, which is running\n", label_at(lens, running).text);
  g_auto(listing_t) microtasks = queues_ready(lens, QUEUES_MICRO, 1);
  if (microtasks.total > 0)
    g_string_append_printf(text, "  the microtask queues, where %s is next\n",
                           label_at(lens, listing_id(&microtasks, 0)).text);
  g_auto(listing_t) keepers = queues_keeping_alive(lens, QUEUES_MACRO, MOST_KEEPERS);
  for (uint32_t i = 0; i < keepers.ids->len; i++)
    append_keeper(text, lens, listing_id(&keepers, i));
  if (keepers.total > keepers.ids->len)
    g_string_append_printf(text, "  and %s%u more\n", keepers.has_more_than_total ? "over " : "",
                           keepers.total - keepers.ids->len);
}

static bool sleeps_from_here(struct lens lens) {
  const struct loop *loop = lens.loop;
  uint32_t end = MIN(loop_last_moment(loop), lens.at + STATE_LONGEST_WALK);
  for (uint32_t at = lens.at; at <= end; at++)
    if (loop_moment(loop, at)->kind == MOMENT_WAIT || loop_moment(loop, at)->kind == MOMENT_BEGIN)
      return loop_moment(loop, at)->kind == MOMENT_WAIT;
  return loop->cut != CUT_NONE;
}

static const char *without_keepers(struct lens lens) {
  if (lens.loop->start_flags & START_COMMAND)
    return "This is the command itself, which has no loop of yours.\n";
  if (lens.loop->steps->len == 0 ||
      lens.at < loop_occurrence(lens.loop, state_step_id(lens.loop->steps, 0))->begun)
    return "The process is starting: its script has yet to run.\n";
  if (sleeps_from_here(lens))
    return "The process is kept alive by something that the runtime does not announce, such as a "
           "handle of an addon's.\n";
  if (lens_moment(lens)->kind == MOMENT_EXIT)
    return "Nothing keeps the process alive. A pending promise or an unreferenced timer does "
           "not.\n";
  lens.internals = true;
  g_auto(listing_t) ticks = queues_ready(lens, QUEUES_MICRO, 1);
  if (ticks.total > 0)
    return "The process is kept alive by microtasks of the runtime's own, which run next.\n";
  return "The loop has run out of work, so the process is on its way to its end.\n";
}

GArray *alive_passive_waiters(struct lens lens) {
  lens.internals = false;
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUE_SET(QUEUE_POLL), MOST_KEEPERS);
  GArray *passive = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t i = 0, id; (id = listing_id(&waiting, i)) != 0; i++)
    if (loop_occurrence(lens.loop, id)->is_passive)
      g_array_append_val(passive, id);
  return passive;
}

static void append_waiters(GString *text, struct lens lens) {
  const struct loop *loop = lens.loop;
  bool may_be_more;
  g_autoptr(GArray) waiters = findings_waiting_awaits(lens, MOST_AWAITS, &may_be_more);
  g_autoptr(GArray) passive = alive_passive_waiters(lens);
  g_array_append_vals(waiters, passive->data, passive->len);
  if (waiters->len > 0)
    g_string_append(text, "\nThese wait, but that alone keeps no process alive:\n");
  for (uint32_t i = 0; i < waiters->len; i++) {
    uint32_t id = g_array_index(waiters, uint32_t, i);
    bool is_await = loop_kind(loop, id) == KIND_AWAIT;
    g_autofree char *other = is_await ? NULL : alive_describe(lens, id);
    g_string_append_printf(text, "  %s%s, at %s\n", is_await ? "the await in " : other,
                           is_await ? trace_awaiter(loop, id).text : "",
                           label_of_place(loop, loop_origin_of(loop, id)->site).text);
  }
  if (may_be_more && waiters->len > 0)
    g_string_append(text, "  and perhaps more\n");
}

char *alive_answer(struct lens lens) {
  GString *text = g_string_new(NULL);
  append_keepers(text, lens);
  g_string_prepend(text, text->len ? "What keeps the process alive:\n" : without_keepers(lens));
  append_waiters(text, lens);
  return g_string_free(text, false);
}
