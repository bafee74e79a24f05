#include "words/calls.h"

#include "model/promises.h"
#include "model/scope.h"
#include "model/throws.h"
#include "source/expressions.h"
#include "source/syntax.h"

#include <string.h>

/* By where it starts, which stays the same as it runs. */
static struct label name_anonymous(struct lens lens, uint32_t frame) {
  const struct site *site = loop_site_of_frame(lens.loop, frame);
  const struct frame *caller = loop_frame(lens.loop, loop_frame(lens.loop, frame)->caller);
  const struct site *call = loop_site(lens.loop, caller->site);
  uint32_t id = state_running(lens);
  uint32_t start;
  bool is_step = !call->source && id != 0;
  if (is_step && loop_kind(lens.loop, id) != KIND_AWAIT)
    return label_of_step(lens.loop, id);
  if (!syntax_enclosing_function(site->source, site_offset(site), &start))
    return label_format("%s", is_step ? MODULE_BODY : site->source->name);
  if (is_step)
    return label_of_step(lens.loop, id);
  g_autofree char *callee = call->source ? syntax_callee(call->source, site_offset(call)) : NULL;
  if (g_strcmp0(callee, "Promise") == 0 && !caller->is_call)
    return label_format("executor");
  return label_format("function, line %u",
                      lesson_line_number(site->source, source_line_at(site->source, start)));
}

struct label calls_name(struct lens lens, uint32_t frame, uint32_t scope) {
  const struct site *site = loop_site_of_frame(lens.loop, frame);
  if (!site->source)
    return label_format("… deeper frames");
  if (loop_frame(lens.loop, frame)->is_call) {
    g_autofree char *call = syntax_call(site->source, site_offset(site));
    return label_format("%s", call ? call : "(runtime)");
  }
  if (g_str_has_suffix(site->function, "_initializer>"))
    return label_format("%s fields",
                        g_str_has_prefix(site->function, "<static") ? "static" : "class");
  return *site->function ? label_of_call(lens.loop, site->function, scope)
                         : name_anonymous(lens, frame);
}

struct label calls_name_top(struct lens lens) {
  uint32_t frame = loop_own_frame(lens.loop, lens_moment(lens)->frame);
  return frame ? calls_name(lens, frame, scope_of_top(lens)) : label_at(lens, state_running(lens));
}

static struct label name_leaving(struct lens lens, const struct departure *departure) {
  lens.at = departure->moment - 1;
  bool is_top = loop_frame(lens.loop, lens_moment(lens)->frame)->depth ==
                loop_frame(lens.loop, departure->frame)->depth;
  return calls_name(lens, departure->frame, is_top ? scope_of_top(lens) : 0);
}

struct label calls_tell_departure(const struct loop *loop, const struct departure *departure) {
  static const char *const verbs[LEFT_COUNT] = {
      [LEFT_BY_RETURN] = "has returned",         [LEFT_BY_THROW] = "has thrown",
      [LEFT_AT_AWAIT] = "is suspended at await", [LEFT_AT_YIELD] = "is suspended at yield",
      [LEFT_AT_AWAIT_OR_YIELD] = "is suspended", [LEFT_RESOLVING] = "has returned",
      [LEFT_REJECTING] = "has thrown",
  };
  enum leaving how = loop_moment(loop, departure->moment)->detail;
  const char *value = loop_value(loop, departure->value);
  bool is_telling = value && (how == LEFT_REJECTING || !g_str_equal(value, "undefined"));
  return label_format("%s%s%s", verbs[how], is_telling ? " " : "", is_telling ? value : "");
}

char *calls_explain_leave(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  const struct moment *before = loop_moment(lens.loop, lens.at - 1);
  const struct departure *departure = loop_departure(lens.loop, moment->subject);
  struct label name = name_leaving(lens, departure);
  if (moment->detail == LEFT_BY_THROW)
    return g_strdup_printf(before->kind == MOMENT_LEAVE && before->detail == LEFT_BY_THROW
                               ? "%s does not catch it, so it unwinds too, and never returns."
                               : "%s throws, and leaves the stack without returning.",
                           name.text);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s %s, and leaves the stack.", name.text,
                  calls_tell_departure(lens.loop, departure).text);
  if (moment->detail == LEFT_REJECTING)
    g_string_append(text, " It is async, so that goes to its promise, not to its caller.");
  else if (moment->frame)
    g_string_append_printf(text, " %s carries on.", calls_name_top(lens).text);
  return g_string_free(text, false);
}

/* A local that was copied from the variable, and has not kept up with it. */
static uint32_t stale_copy(struct lens lens, struct surprise surprise) {
  const struct loop *loop = lens.loop;
  const char *name = loop_variable(loop, surprise.variable)->name;
  for (const struct binding *each = scope_first(loop, scope_of_top(lens)); each;
       each = scope_next(loop, each)) {
    const struct change *copied = scope_last_change(lens, each->variable);
    if (each->bound_as != BOUND_LOCAL || !copied || !copied->value || !copied->cause ||
        copied->moment >= surprise.last->moment || copied->value == surprise.last->value)
      continue;
    const struct site *site = loop_site_of_frame(loop, loop_moment(loop, copied->cause)->frame);
    if (site->source && expressions_line_mentions(site->source, site->line, name) &&
        strstr(loop_value(loop, surprise.before->value), loop_value(loop, copied->value)))
      return each->variable;
  }
  return 0;
}

static char *explain_surprise(struct lens lens, struct surprise surprise) {
  const struct loop *loop = lens.loop;
  const char *name = loop_variable(loop, surprise.variable)->name;
  GString *text =
      g_string_new(lens_moment(lens)->detail == LINE_RESUMED ? "While it was suspended, "
                                                             : "After it was scheduled, ");
  struct label who = calls_name_top(lens_at(lens, surprise.last->cause));
  bool has_one_cause = surprise.last->cause && surprise.causes == 1;
  g_string_append_printf(text, "%s changed%s%s", has_one_cause ? who.text : name,
                         has_one_cause ? " " : "", has_one_cause ? name : "");
  if (surprise.before->value != surprise.last->value && scope_is_short(loop, surprise.before) &&
      scope_is_short(loop, surprise.last))
    g_string_append_printf(text, " from %s to %s", loop_value(loop, surprise.before->value),
                           loop_value(loop, surprise.last->value));
  if (surprise.last->cause && !has_one_cause)
    g_string_append_printf(text, ", last in %s", who.text);
  uint32_t copy = stale_copy(lens, surprise);
  if (copy)
    g_string_append_printf(text, ", but %s still holds %s", loop_variable(loop, copy)->name,
                           scope_value(lens, copy));
  else if (lens_moment(lens)->detail != LINE_RESUMED && has_one_cause &&
           state_running(lens_at(lens, surprise.last->cause)) ==
               loop_occurrence(loop, state_running(lens))->parent)
    g_string_append(text, ": a callback shares the variable, and gets no copy");
  return g_string_free(g_string_append_c(text, '.'), false);
}

char *calls_explain_variables(struct lens lens) {
  struct surprise surprise = scope_surprise(lens);
  if (surprise.variable)
    return explain_surprise(lens, surprise);
  uint32_t own = lens_moment(lens)->detail == LINE_STARTED ? scope_own_copy(lens) : 0;
  return own ? g_strdup_printf(
                   "Each callback from that line has its own %s, and this one's is still %s.",
                   loop_variable(lens.loop, own)->name, scope_value(lens, own))
             : NULL;
}

static char *explain_resuming(struct lens lens, const char *name) {
  const struct loop *loop = lens.loop;
  uint32_t id = state_running(lens);
  if (loop_kind(loop, id) != KIND_AWAIT || scope_first_line_step(lens, id) != lens.at)
    return g_strdup_printf("%s resumes where it was suspended, on top of the stack.", name);
  g_autofree char *changes = calls_explain_variables(lens);
  GString *text = g_string_new(name);
  const char *value =
      loop_value(loop, loop_promise(loop, promises_reaction_of(loop, id)->awaited)->value);
  if (loop_occurrence(loop, id)->is_rejected)
    g_string_append_printf(text, " carries on at line %u, after the throw",
                           site_shown_line(loop_site_of_frame(loop, lens_moment(lens)->frame)));
  else if (value && !g_str_equal(value, "undefined"))
    g_string_append_printf(text, " resumes after its await, which gives %s", value);
  else
    g_string_append(text, " resumes after its await");
  g_string_append_printf(text, ".%s%s", changes ? " " : "", changes ? changes : "");
  return g_string_free(text, false);
}

static char *explain_calling(struct lens lens, const char *name) {
  const struct moment *before = loop_moment(lens.loop, lens.at - 1);
  bool is_async =
      before->kind == MOMENT_PROMISE && promises_is_of_async_call(lens.loop, before->subject);
  const char *more = is_async ? " It is async: it makes a pending promise, and runs at once."
                     : loop_frame(lens.loop, lens_moment(lens)->frame)->depth > 1
                         ? " Its caller waits for it."
                         : "";
  return g_strdup_printf("%s is called, and goes on top of the stack.%s", name, more);
}

char *calls_explain_line(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  struct label name = calls_name_top(lens);
  g_autofree char *variables =
      moment->detail == LINE_STARTED ? calls_explain_variables(lens) : NULL;
  if (variables)
    return g_strdup_printf("%s starts. %s", name.text, variables);
  if (moment->detail == LINE_CALLED)
    return explain_calling(lens, name.text);
  if (moment->detail == LINE_RESUMED)
    return explain_resuming(lens, name.text);
  if (moment->detail == LINE_RETURNED)
    return g_strdup_printf("%s has %sleft the stack. %s carries on.",
                           calls_name(lens, loop_own_frame(lens.loop, moment->subject), 0).text,
                           lens.loop->runtime == RUNTIME_ENGINE ? "returned and " : "", name.text);
  if (throws_caught_on(lens))
    return g_strdup_printf("%s catches the exception, with the catch on line %u.", name.text,
                           throws_caught_on(lens));
  struct label line =
      label_format("line %u", site_shown_line(loop_site_of_frame(lens.loop, moment->frame)));
  return g_str_has_suffix(name.text, line.text)
             ? g_strdup_printf("%s is at that line.", name.text)
             : g_strdup_printf("%s is at %s.", name.text, line.text);
}
