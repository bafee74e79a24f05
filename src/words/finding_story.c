#include "words/finding_story.h"

#include "model/promises.h"
#include "words/alive.h"
#include "words/hot_story.h"
#include "words/pool_story.h"
#include "words/promise_names.h"
#include "words/text.h"
#include "words/trace.h"

static struct label place_of(const struct loop *loop, const struct finding *finding) {
  if (!finding->spot.sample.path)
    return label_of_place(loop, finding->site);
  struct sample unnamed = finding->spot.sample;
  unnamed.function = "";
  return label_of_package(&unnamed);
}

struct label finding_story_heading(const struct finding *finding) {
  const struct loop *loop = finding->loop;
  struct label place = place_of(loop, finding);
  return label_format(
      "%s%s%s%s", finding_kind_name(finding->kind), *place.text ? "  " : "", place.text,
      finding->count > 1
          ? label_format("  ×%u%s", finding->count, finding->may_be_more ? "+" : "").text
          : "");
}

GArray *finding_story_stack(const struct finding *finding) {
  const struct loop *loop = finding->loop;
  return causes_stack(loop, finding->moment, finding->frame);
}

void finding_story_append_stack(GString *text, const struct finding *finding, const char *indent,
                                uint32_t most) {
  const struct loop *loop = finding->loop;
  if (finding->spot.sample.path)
    g_string_append_printf(text, "%sin %s\n", indent, label_of_package(&finding->spot.sample).text);
  g_autoptr(GArray) stack = finding_story_stack(finding);
  trace_append(text, loop, stack, indent, most);
}

/* `handler (app.js:4)`. */
static struct label code_at(const struct loop *loop, uint32_t site) {
  const char *function = loop_site(loop, site)->function;
  struct label place = label_of_place(loop, site);
  return *function ? label_format("%s (%s)", function, place.text)
                   : label_format("The code at %s", place.text);
}

char *finding_story_unhandled(const struct loop *loop, const struct note *note) {
  const struct promise *promise = loop_promise(loop, note->promise);
  bool is_known = promises_is_shown(loop, note->promise);
  const char *reason = promise->value ? loop_value(loop, promise->value) : note->text;
  GString *text = g_string_new(is_known ? NULL : "A promise");
  if (is_known)
    g_string_printf(text, "“%s”", promise_label(loop, note->promise).text);
  g_string_append_printf(text, " was rejected%s%s, and had no handler.", *reason ? " with " : "",
                         reason);
  if (is_known)
    g_string_append_printf(text, " %s dropped it, with no await and no catch.",
                           code_at(loop, promise_name(loop, note->promise).site).text);
  return g_string_free(text, false);
}

static void tell_unhandled(GString *text, const struct loop *loop, const struct finding *finding) {
  g_autofree char *fact = finding_story_unhandled(loop, loop_note(loop, finding->id));
  g_string_printf(text, "%s Await it, return it, or give it a catch.", fact);
}

static bool is_suspended_call(const struct loop *loop, uint32_t promise) {
  return promises_is_of_async_call(loop, promise) || loop_promise(loop, promise)->maker;
}

static void tell_never_resumed(GString *text, const struct loop *loop,
                               const struct finding *finding) {
  uint32_t awaited = promises_reaction_of(loop, finding->id)->awaited;
  g_string_printf(text, "The await in %s was still waiting when the program ran out of work",
                  trace_awaiter(loop, finding->id).text);
  if (!promises_is_shown(loop, awaited)) {
    g_string_append(text, ": its promise was never settled.");
  } else if (is_suspended_call(loop, awaited)) {
    g_string_append_printf(text, ": it waits for “%s”, which is stuck too.",
                           promise_label(loop, awaited).text);
    return;
  } else {
    g_string_append_printf(text, ": “%s”", promise_label(loop, awaited).text);
    if (!loop_promise(loop, awaited)->is_foreign &&
        !strstr(promise_name(loop, awaited).text, ", line "))
      g_string_append_printf(
          text, ", made at %s,",
          label_of_place(loop, loop_frame(loop, promises_frame(loop, awaited))->site).text);
    g_string_append(text, " was never settled.");
  }
  g_string_append(text,
                  " A pending promise keeps no process alive; see that every path settles it.");
}

static void append_victim(GString *text, const struct loop *loop, const struct finding *finding) {
  struct victim victim = finding->victim;
  const struct occurrence *waiter = loop_occurrence(loop, victim.id);
  struct lens then = {.loop = loop, .at = waiter->ready ? waiter->ready - 1 : finding->moment};
  const struct title *title = state_title(then, victim.id);
  struct label name = title ? label_format("%s", title->text) : label_of_step(loop, victim.id);
  if (victim.id == finding->id)
    g_string_append(text, ", while its own next run was due.");
  else if (victim.waited_us >= 1000)
    g_string_append_printf(text, ", while %s had been %s for %s.", name.text,
                           state_is_timer(loop, victim.id) ? "due" : "ready",
                           text_duration(victim.waited_us).text);
  else
    g_string_append_printf(text, ", and %s had to wait for it.", name.text);
}

static void append_long_step(GString *text, const struct loop *loop,
                             const struct finding *finding) {
  const struct occurrence *step = loop_occurrence(loop, finding->id);
  if (step->is_users)
    g_string_append(text, label_of_step(loop, finding->id).text);
  else
    g_string_append_printf(text, "A %s %s", finding->spot.sample.path ? "package's" : "runtime's",
                           label_of_resource(loop, finding->id));
  g_string_append_printf(text, step->ended ? " kept the loop for %s" : " had not returned after %s",
                         text_duration(finding->us).text);
}

static void append_hot_spot(GString *text, const struct loop *loop, const struct finding *finding) {
  g_autofree char *where = hot_story_where(loop, finding->spot);
  if (where)
    g_string_append_printf(text, " %s", where);
  g_string_append(text, loop_occurrence(loop, finding->id)->ended
                            ? " Make that work asynchronous, split it up, or give it to a worker."
                            : " Look there for a loop or a call that cannot end.");
}

static void tell_blocked(GString *text, const struct loop *loop, const struct finding *finding) {
  append_long_step(text, loop, finding);
  append_victim(text, loop, finding);
  append_hot_spot(text, loop, finding);
}

static void tell_starved(GString *text, const struct loop *loop, const struct finding *finding) {
  g_string_printf(text, "%u microtasks in a row, which kept scheduling more, kept the loop for %s",
                  finding->steps, text_duration(finding->us).text);
  append_victim(text, loop, finding);
  g_string_append(text, " The loop turns only when they run out; let it, now and then, with "
                        "setImmediate.");
}

static void tell_pool_full(GString *text, const struct loop *loop, const struct finding *finding) {
  const struct pool_job *job = pool_job_of(loop, finding->id);
  g_string_printf(text, "%s queued for a thread for %s, and then worked for %s. ",
                  pool_story_name(loop, finding->id).text, text_duration(finding->us).text,
                  text_duration(job->ended_us - job->started_us).text);
  pool_story_holders(text, loop, job);
  g_string_append(text, " Start fewer at once, or raise UV_THREADPOOL_SIZE.");
}

static const char *how_to_let_go(struct lens lens, uint32_t id) {
  const struct title *title = state_title(lens, id);
  if (loop_occurrence(lens.loop, id)->ready)
    return " It was ready, but had yet to get its turn.";
  if (state_is_timer(lens.loop, id))
    return " Clear it when it is no longer needed, or unref it.";
  if (title && g_str_equal(title->text, NAME_OF_INPUT))
    return " Close whatever reads it, or end the input.";
  if (title && title->is_request)
    return " See that it is answered in full, or give it a timeout.";
  return loop_kind(lens.loop, id) == KIND_HANDLE
             ? " Close it when it is no longer needed, or unref it."
             : " It had yet to finish.";
}

static void append_closing(GString *text, struct lens end, uint32_t holder) {
  const struct title *title = state_title(end, holder);
  g_autoptr(GArray) passive = alive_passive_waiters(end);
  for (uint32_t i = 0; title && title->is_accepted && i < passive->len; i++) {
    uint32_t id = g_array_index(passive, uint32_t, i);
    if (state_is_of_type(end.loop, id, ORIGIN_SERVER_CLOSE))
      g_string_append_printf(
          text,
          " %s waits too: a server's close calls back only when its last connection has ended.",
          label_with_place(end.loop, id).text);
  }
}

static void tell_keeps_alive(GString *text, const struct loop *loop,
                             const struct finding *finding) {
  if (loop_occurrence(loop, finding->id)->begun) {
    append_long_step(text, loop, finding);
    append_hot_spot(g_string_append_c(text, '.'), loop, finding);
    return;
  }
  struct lens end = lens_at_edge(loop);
  g_autofree char *description = alive_describe(end, finding->id);
  g_string_printf(text, "The process was held open by %s.", description);
  g_autoptr(GArray) stack = finding_story_stack(finding);
  const struct cause *made = (const struct cause *)stack->data;
  if (stack->len > 1 && !made[1].crosses)
    g_string_append_printf(text, " It was made in %s, called from %s (%s).",
                           trace_function(loop, &made[0]).text, trace_function(loop, &made[1]).text,
                           label_of_place(loop, loop_frame(loop, made[1].frame)->site).text);
  append_closing(text, end, finding->id);
  g_string_append(text, how_to_let_go(end, finding->id));
}

char *finding_story(const struct finding *finding) {
  const struct loop *loop = finding->loop;
  static void (*const tellers[FINDING_KIND_COUNT])(GString *, const struct loop *,
                                                   const struct finding *) = {
      [FINDING_UNHANDLED] = tell_unhandled, [FINDING_NEVER_RESUMED] = tell_never_resumed,
      [FINDING_BLOCKED] = tell_blocked,     [FINDING_STARVED] = tell_starved,
      [FINDING_POOL_FULL] = tell_pool_full, [FINDING_KEEPS_ALIVE] = tell_keeps_alive};
  GString *text = g_string_new(NULL);
  tellers[finding->kind](text, loop, finding);
  if (finding->count > 1)
    g_string_append_printf(text, " This line has %u%s such%s.", finding->count,
                           finding->may_be_more ? " or more" : "",
                           finding->us ? ", and this is the worst" : "");
  return g_string_free(text, false);
}
