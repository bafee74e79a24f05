#include "probe/node/layouts.h"

#include "probe/process/tuples.h"
#include "source/declarations.h"

#include <string.h>

/* V8 parses at some tens of megabytes a second, and the whole of a script for its top level. */
enum { MOST_BYTES_PARSED = 64 << 20 };

struct function_layout {
  uint32_t start;
  struct layout common;
  const GArray *first_variables;
};

struct layouts {
  GHashTable *functions, *regions, *positions; /* each by a tuple */
  size_t bytes_parsed;
};

void layouts_start(void) {
  isolate->layouts = g_new(struct layouts, 1);
  *isolate->layouts = (struct layouts){tuples_new(), tuples_new(), tuples_new(), 0};
}

/* Such a script's `var`s and functions are those properties of the global object that cannot be
 * deleted. */
static GPtrArray *declared_globals(void) {
  GPtrArray *names = g_ptr_array_new();
  napi_value global;
  napi_get_global(isolate->env, &global);
  napi_value keys =
      v8.own_names(global, js_context(), V8_ONLY_ENUMERABLE | V8_SKIP_SYMBOLS, V8_NAMES_AS_STRINGS);
  napi_value deletable = v8.own_names(global, js_context(),
                                      V8_ONLY_ENUMERABLE | V8_ONLY_CONFIGURABLE | V8_SKIP_SYMBOLS,
                                      V8_NAMES_AS_STRINGS);
  for (uint32_t i = 0, passed = 0; i < js_length(keys); i++) {
    napi_value key = js_get(keys, js_integer(i));
    bool is_deletable = false;
    if (passed < js_length(deletable))
      napi_strict_equals(isolate->env, key, js_get(deletable, js_integer(passed)), &is_deletable);
    passed += is_deletable;
    g_autofree char *name = js_string(key);
    if (!is_deletable)
      g_ptr_array_add(names, (gpointer)g_intern_string(name));
  }
  return names;
}

static struct function_layout *function_in(frame_pointer frame, const struct script *script) {
  napi_value function = frames_slot(frame, FRAME_FUNCTION);
  napi_value name = v8.function_name(function);
  struct v8_location start = {v8.function_line(function), v8.function_column(function)};
  struct tuple key = {{(uintptr_t)script, (uintptr_t)start.line, (uintptr_t)start.column,
                       js_is(name, napi_string) ? (uintptr_t)v8.name_hash(name) : 0,
                       (uintptr_t)frames_count_parameters(frame)}};
  struct function_layout *known = g_hash_table_lookup(isolate->layouts->functions, &key);
  if (known)
    return known;
  const struct source *source = scripts_source(script);
  uint32_t offset = scripts_offset(script, start);
  GPtrArray *parameters = g_ptr_array_new();
  bool is_top_level = offset == 0;
  if (!is_top_level)
    declarations_parameters(source, offset, parameters);
  GPtrArray *mentioned = g_ptr_array_new();
  GHashTable *mentions = is_top_level ? NULL : declarations_mentions(source, offset, mentioned);
  bool uses_this = mentions && g_hash_table_contains(mentions, g_intern_static_string("this"));
  const char *own_name = is_top_level ? NULL : declarations_own_name(source, offset);
  bool is_arrow = declarations_is_arrow(source, offset);
  known = g_new(struct function_layout, 1);
  *known = (struct function_layout){
      .start = offset,
      .common = {.parameters = parameters,
                 .globals = script->is_global ? declared_globals() : NULL,
                 .mentions = mentions,
                 .mentioned = mentioned,
                 .own_name =
                     own_name && g_hash_table_contains(mentions, own_name) ? own_name : NULL,
                 .has_own_this = uses_this && !is_arrow,
                 .has_outer_this = uses_this && is_arrow,
                 .is_top_level = is_top_level}};
  tuples_insert(isolate->layouts->functions, &key, known);
  return known;
}

/* Of a large module's, a function keeps those that it uses. */
static void thin_out(GArray *variables, GHashTable *mentions) {
  guint kept = 0;
  for (guint i = 0; i < variables->len && kept < LAYOUT_MOST_VARIABLES; i++) {
    struct frame_variable each = g_array_index(variables, struct frame_variable, i);
    if (variables->len <= LAYOUT_MOST_VARIABLES || !mentions ||
        g_hash_table_contains(mentions, each.name))
      g_array_index(variables, struct frame_variable, kept++) = each;
  }
  g_array_set_size(variables, kept);
}

static GArray *ask_v8(frame_pointer frame, struct function_layout *function,
                      const struct source *source) {
  if (isolate->layouts->bytes_parsed > MOST_BYTES_PARSED)
    return NULL;
  GArray *variables = g_array_new(false, false, sizeof(struct frame_variable));
  int parses = 0;
  bool is_listed = frames_list_variables(frame, variables, &parses);
  isolate->layouts->bytes_parsed += (size_t)parses * declarations_length(source, function->start);
  if (!is_listed) {
    g_array_unref(variables);
    return NULL;
  }
  thin_out(variables, function->common.mentions);
  function->first_variables = function->first_variables ? function->first_variables : variables;
  return variables;
}

/* Where a function returns, its position need not agree with its contexts, and V8 would read the
 * wrong ones. So it is asked there only if nothing of the function has run before. Between stops
 * the position may be left over from a scope that has ended, and asking can crash it. */
static void find_variables(struct layout *layout, const struct standpoint *at,
                           struct function_layout *function, uint32_t position) {
  const struct source *source = scripts_source(at->place->script);
  struct region region = declarations_region(source, function->start, position);
  struct tuple key = {{(uintptr_t)function, (uintptr_t)region.block,
                       region.is_apart && !at->is_returning ? position : 0}};
  layout->block = region.block;
  layout->variables = g_hash_table_lookup(isolate->layouts->regions, &key);
  if (layout->variables)
    return;
  if (!at->is_stopped) {
    if (at->last_stop && at->last_stop->block == region.block)
      layout->variables = at->last_stop->variables;
    return;
  }
  layout->is_outermost_only = at->is_returning && function->first_variables;
  if (layout->is_outermost_only) {
    layout->variables = function->first_variables;
    return;
  }
  layout->variables = ask_v8(at->frame, function, source);
  if (layout->variables)
    tuples_insert(isolate->layouts->regions, &key, (gpointer)layout->variables);
}

const struct layout *layouts_at(const struct standpoint *at) {
  const struct users_frame *place = at->place;
  /* From Node 22, V8 may crash if it is asked about one of these. */
  if (scripts_site_sets_fields(place->site))
    return NULL;
  struct function_layout *function = function_in(at->frame, place->script);
  struct tuple key = {{(uintptr_t)function, place->site, at->is_returning}};
  struct layout *layout = g_hash_table_lookup(isolate->layouts->positions, &key);
  if (layout)
    return layout;
  const struct source *source = scripts_source(place->script);
  /* A script returns from its last character, whichever block that closes. */
  uint32_t position = at->is_returning && function->common.is_top_level
                          ? source->length
                          : scripts_offset(place->script, place->location);
  struct layout found = function->common;
  found.map = place->script->map;
  found.position = position;
  find_variables(&found, at, function, position);
  if (!found.variables)
    return NULL;
  found.pending = g_ptr_array_new();
  found.misplaced = g_ptr_array_new();
  declarations_pending(source, function->start, position, found.pending, found.misplaced);
  layout = g_memdup2(&found, sizeof found);
  tuples_insert(isolate->layouts->positions, &key, layout);
  return layout;
}
