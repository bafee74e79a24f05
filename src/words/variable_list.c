#include "words/variable_list.h"

#include "words/calls.h"

enum { SHOWN_BEFORE_CHOSEN = 6 };

struct lens variable_list_lens(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  bool has_left = moment->kind == MOMENT_END && state_shows(lens, moment->subject);
  uint32_t last = has_left ? scope_last_reading(lens, moment->subject) : 0;
  return last ? lens_at(lens, last) : lens;
}

/* Since the line step before this one or, once the step has ended, since it began. */
static const struct change *fresh_change(struct lens lens, uint32_t variable) {
  const struct change *change = scope_last_change(lens, variable);
  uint32_t since = lens_moment(lens)->kind == MOMENT_END
                       ? loop_occurrence(lens.loop, lens_moment(lens)->subject)->begun
                       : scope_read_at(lens);
  return change && change->moment >= since ? change : NULL;
}

char *variable_list_value(struct lens lens, uint32_t variable, bool *has_just_changed) {
  const struct change *change = fresh_change(lens, variable);
  const char *value = scope_value(lens, variable);
  const char *before = change ? loop_value(lens.loop, change[-1].value) : NULL;
  *has_just_changed = change && (before || lens_moment(lens)->kind != MOMENT_END);
  if (!value)
    return g_strdup("not initialized");
  return before && before != value && strlen(before) <= sizeof "undefined"
             ? g_strconcat(before, " → ", value, NULL)
             : g_strdup(value);
}

char *variable_list_change(struct lens lens, uint32_t variable, const struct change *change) {
  const struct loop *loop = lens.loop;
  const char *name = loop_variable(loop, variable)->name;
  const char *before = loop_value(loop, change[-1].value);
  const char *after = change->value ? loop_value(loop, change->value) : "not initialized";
  const struct site *site = loop_site_of_frame(loop, loop_moment(loop, change->cause)->frame);
  GString *text = g_string_new(NULL);
  if (site->source)
    g_string_printf(text, "%s, line %u, %s %s", calls_name_top(lens_at(lens, change->cause)).text,
                    site_shown_line(site), before ? "changed" : "set", name);
  else
    g_string_printf(text, "Code that was not seen %s %s", before ? "changed" : "set", name);
  if (before && before != after)
    g_string_append_printf(text, " from %s", before);
  if (before != after) /* otherwise the change lies beyond the preview */
    g_string_append_printf(text, " to %s", after);
  return g_string_free(g_string_append_c(text, '.'), false);
}

struct line {
  uint32_t variable; /* 0 for a heading or a remark */
  char *text;
};

static void clear_line(gpointer line) {
  g_free(((struct line *)line)->text);
}

static void add_line(GArray *lines, uint32_t variable, char *text) {
  g_array_append_vals(lines, &(struct line){variable, text}, 1);
}

static void list_frame(GArray *lines, struct lens lens, uint32_t scope, GHashTable *listed) {
  static const char *const sorts[BOUND_COUNT] = {[BOUND_ARGUMENT] = "argument",
                                                 [BOUND_LOCAL] = "local",
                                                 [BOUND_OUTER] = "closure",
                                                 [BOUND_UNUSED] = "closure"};
  for (const struct binding *each = scope_first(lens.loop, scope); each;
       each = scope_next(lens.loop, each)) {
    if (each->bound_as == BOUND_OMITTED)
      add_line(lines, 0,
               g_strdup(scope_was_taken(lens.loop, scope) ? "  and more, which were not taken"
                                                          : "  not taken"));
    if (!each->variable || !g_hash_table_add(listed, GUINT_TO_POINTER(each->variable)))
      continue;
    const char *value = scope_value(lens, each->variable);
    value = value ? value : "not initialized";
    add_line(lines, each->variable,
             g_strdup_printf("%-9s%s = %s", sorts[each->bound_as] ? sorts[each->bound_as] : "",
                             loop_variable(lens.loop, each->variable)->name, value));
  }
}

/* A variable that several frames share is listed with the innermost. */
static GArray *list_lines(struct lens lens) {
  const struct loop *loop = lens.loop;
  GArray *lines = g_array_new(false, false, sizeof(struct line));
  g_array_set_clear_func(lines, clear_line);
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
  struct lens stack = variable_list_lens(lens);
  uint32_t scope = scope_of_top(stack);
  for (uint32_t frame = lens_moment(stack)->frame; frame; frame = loop_frame(loop, frame)->caller) {
    if (loop_frame(loop, frame)->is_call)
      continue;
    if (!scope) {
      add_line(lines, 0,
               g_strdup(lines->len ? "The variables of the frames beneath were not taken."
                                   : "The variables were not taken here."));
      break;
    }
    add_line(lines, 0,
             g_strconcat(calls_name(stack, frame, scope).text,
                         stack.at == lens.at ? "" : ", as last seen", NULL));
    list_frame(lines, lens, scope, listed);
    scope = scope_of_caller(loop, scope);
  }
  return lines;
}

static guint index_of(const GArray *lines, uint32_t variable) {
  guint index = 0;
  while (index < lines->len &&
         (!variable || g_array_index(lines, struct line, index).variable != variable))
    index++;
  return index;
}

uint32_t variable_list_choose(struct lens lens, uint32_t chosen, int direction) {
  g_autoptr(GArray) lines = list_lines(lens);
  guint index = index_of(lines, chosen);
  bool is_listed = index < lines->len;
  if (is_listed && direction == 0)
    return chosen;
  direction = is_listed ? direction : 1;
  for (index = is_listed ? index + (guint)direction : 0; index < lines->len;
       index += (guint)direction)
    if (g_array_index(lines, struct line, index).variable)
      return g_array_index(lines, struct line, index).variable;
  return chosen;
}

static void open_variable(GString *text, struct lens lens, uint32_t variable) {
  const char *detail = loop_value(lens.loop, scope_change(lens, variable)->detail);
  g_auto(GStrv) lines = g_strsplit(detail ? detail : "", "\n", -1);
  for (char **line = lines; *line; line++)
    g_string_append_printf(text, "%13s%s\n", "", *line);
  const struct change *change = scope_last_change(lens, variable);
  g_autofree char *story = change ? variable_list_change(lens, variable, change) : NULL;
  if (story)
    g_string_append_printf(
        text, "%13sStep %u: %s\n", "",
        state_steps_begun(lens_at(lens, change->cause ? change->cause : change->moment)), story);
}

char *variable_list_text(struct lens lens, uint32_t chosen) {
  if (!scope_is_recorded(lens.loop) && lens.at > 0)
    return g_strdup(
        "This run has no values: they need JavaScript, line steps and, in a recording, --values.");
  g_autoptr(GArray) lines = list_lines(lens);
  GString *text =
      g_string_new(lines->len ? "" : "None of your code is on the stack at a line step.");
  guint index = index_of(lines, chosen);
  guint first =
      index < lines->len && index > SHOWN_BEFORE_CHOSEN + 1 ? index - SHOWN_BEFORE_CHOSEN : 0;
  if (first > 0)
    g_string_append_printf(text, "… %u more above\n", first);
  for (guint i = first; i < lines->len; i++) {
    const struct line *line = &g_array_index(lines, struct line, i);
    g_string_append_printf(text, "%s%s\n",
                           i == index       ? "▶ "
                           : line->variable ? "  "
                                            : "",
                           line->text);
    if (i == index)
      open_variable(text, lens, chosen);
  }
  return g_string_free(text, false);
}
