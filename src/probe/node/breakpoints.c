#include "probe/node/breakpoints.h"

#include "probe/loop/watch.h"
#include "probe/node/scripts.h"
#include "probe/process/process.h"
#include "probe/process/tuples.h"
#include "probe/v8/frames.h"

#include <string.h>

/* Setting a breakpoint takes longer the more its function has and the longer its script is. */
enum { POSITIONS_PER_FUNCTION = 400, POSITIONS_PER_SCRIPT = 20000 };
#define POSITIONS_TIMES_LENGTH 4e9

enum { FEW_POSITIONS = 500, MOST_CALLBACKS_ADDED = 200 };
/* Lines mean little in a minified script. With no map, only its start and its callbacks are
 * watched. */
enum { MINIFIED_LINE_LENGTH = 2000, WATCHED_OF_MINIFIED = 16 << 10 };
enum { POSITIONS_PER_PAGE = 1000 }; /* as V8 lists them */

struct position {
  int script, line, column;
};

struct noted_script {
  int id;
  guint most_positions;
  bool is_module, is_mapped, is_minified;
  char *name;
};

struct breakpoints {
  const struct debug_hooks *hooks;
  bool is_enabled, has_coverage;
  GArray *noted;
  const struct script
      *mapped; /* that is being watched, if a map says which of its positions are the user's */
  GHashTable *by_position;
  GHashTable *partly_watched, *tried_callbacks; /* ids of scripts, and sites */
};

static struct tuple key_of(struct position position) {
  return (struct tuple){
      {(uintptr_t)position.script, (uintptr_t)position.line, (uintptr_t)position.column}};
}

static const struct breakpoint *breakpoint_at(struct position position) {
  struct tuple key = key_of(position);
  return g_hash_table_lookup(isolate->breakpoints->by_position, &key);
}

/* Returns the result, or NULL. */
G_GNUC_PRINTF(2, 3) static napi_value ask(const char *method, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *parameters = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *request =
      g_strdup_printf("{\"id\":1,\"method\":\"Debugger.%s\",\"params\":{%s}}", method, parameters);
  napi_value result = js_call_preload("ask", 1, (napi_value[]){js_new_string(request)});
  return js_is(result, napi_object) ? result : NULL;
}

#define LOCATION_FORMAT "{\"scriptId\":\"%d\",\"lineNumber\":%d,\"columnNumber\":%d}"
#define WITHIN_FUNCTION ",\"restrictToFunction\":true"

static void silence(uv_handle_t *handle, void *silenced) {
  if (handle->type == UV_ASYNC && !((uv_async_t *)handle)->pending) {
    ((uv_async_t *)handle)->pending = true;
    g_ptr_array_add(silenced, handle);
  }
}

/* Node greets a new session both with an interrupt and by waking the loop. The second would empty
 * the microtask queues at a time of its own, so every uv_async_t is made to seem sent already. */
void breakpoints_connect(uv_loop_t *uv, const struct debug_hooks *hooks) {
  isolate->breakpoints = g_new(struct breakpoints, 1);
  *isolate->breakpoints =
      (struct breakpoints){.hooks = hooks,
                           .has_coverage = getenv("NODE_V8_COVERAGE"),
                           .noted = g_array_new(false, false, sizeof(struct noted_script)),
                           .by_position = tuples_new(),
                           .partly_watched = g_hash_table_new(NULL, NULL),
                           .tried_callbacks = g_hash_table_new(NULL, NULL)};
  g_autoptr(GPtrArray) silenced = g_ptr_array_new();
  uv_walk(uv, silence, silenced);
  js_call_preload("connect", 0, NULL);
  for (guint i = 0; i < silenced->len; i++)
    ((uv_async_t *)silenced->pdata[i])->pending = false;
}

/* Returns the protocol's name for it, or NULL. */
static char *set_breakpoint(struct position position) {
  HANDLE_SCOPE;
  napi_value result = ask("setBreakpoint", "\"location\":" LOCATION_FORMAT, position.script,
                          position.line, position.column);
  return result ? js_string(js_get_named(result, "breakpointId")) : NULL;
}

static bool remove_breakpoint(const char *name) {
  return ask("removeBreakpoint", "\"breakpointId\":\"%s\"", name) != NULL;
}

void breakpoints_note_script(napi_value script) {
  /* The url is whatever a sourceURL comment says. */
  g_autofree char *name = js_string(js_peek(script, "embedderName"));
  if (owners_of(name) != OWNER_USER)
    return;
  g_autofree char *id = js_string(js_get_named(script, "scriptId"));
  double length = js_number(js_get_named(script, "length"));
  struct noted_script entry = {
      .id = (int)strtol(id, NULL, 10),
      .most_positions = (guint)MIN(POSITIONS_TIMES_LENGTH / MAX(length, 1), POSITIONS_PER_SCRIPT),
      .is_module = js_is_true(js_peek(script, "isModule"))};
  char url[2];
  js_short_string(js_peek(script, "sourceMapURL"), url, sizeof url);
  entry.is_mapped = *url;
  entry.is_minified = !*url && length > WATCHED_OF_MINIFIED &&
                      length > MINIFIED_LINE_LENGTH * (js_number(js_peek(script, "endLine")) + 1);
  entry.name = g_steal_pointer(&name);
  g_array_append_val(isolate->breakpoints->noted, entry);
}

static bool is_users(struct position position) {
  const struct script *script = isolate->breakpoints->mapped;
  return !script ||
         scripts_at(script, (struct v8_location){position.line, position.column}) == script;
}

/* Appends one page of them, moves `*next` to its last, and returns its length. */
static uint32_t list_page(GArray *positions, struct position *next, const char *extent) {
  HANDLE_SCOPE;
  struct position start = *next;
  napi_value result = ask("getPossibleBreakpoints", "\"start\":" LOCATION_FORMAT "%s", start.script,
                          start.line, start.column, extent);
  napi_value locations = result ? js_get_named(result, "locations") : NULL;
  uint32_t count = js_length(locations);
  for (uint32_t i = 0; i < count; i++) {
    napi_value location = js_get(locations, js_integer(i));
    struct position position = {start.script, (int)js_number(js_get_named(location, "lineNumber")),
                                (int)js_number(js_get_named(location, "columnNumber"))};
    /* A breakpoint on a `debugger` statement would only hide that from another debugger. */
    char type[8];
    js_short_string(js_peek(location, "type"), type, sizeof type);
    *next = position;
    if (!g_str_has_prefix(type, "debug") && is_users(position))
      g_array_append_val(positions, position);
  }
  return count;
}

/* In the order of the source. Some appear twice. */
static GArray *list_positions(struct position start, const char *extent, guint most) {
  GArray *positions = g_array_new(false, false, sizeof(struct position));
  while (list_page(positions, &start, extent) == POSITIONS_PER_PAGE && positions->len < most)
    continue;
  return positions;
}

/* A function with breakpoints is only ever interpreted, so a long one must not keep them once it
 * has run past those that are watched. A few more, ever further apart, tell when it has. */
static bool deserves_breakpoint(uint32_t number) {
  uint32_t distance = number - POSITIONS_PER_FUNCTION;
  return number <= POSITIONS_PER_FUNCTION || (distance & (distance - 1)) == 0;
}

/* Returns the number of its positions. */
static uint32_t watch_function(struct position first, guint most) {
  g_autoptr(GArray) positions =
      g_array_prepend_val(list_positions(first, WITHIN_FUNCTION, most), first);
  struct function *function = g_new0(struct function, 1);
  function->breakpoints = g_ptr_array_new_with_free_func(g_free);
  struct breakpoint *kinds = g_new(struct breakpoint, 2);
  kinds[0] = (struct breakpoint){function, false};
  kinds[1] = (struct breakpoint){function, true};

  uint32_t count = 0;
  for (guint i = 0; i < positions->len; i++) {
    struct position position = g_array_index(positions, struct position, i);
    if (breakpoint_at(position))
      continue;
    struct breakpoint *breakpoint = &kinds[++count > POSITIONS_PER_FUNCTION];
    struct tuple key = key_of(position);
    tuples_insert(isolate->breakpoints->by_position, &key, breakpoint);
    char *name = deserves_breakpoint(count) ? set_breakpoint(position) : NULL;
    if (name)
      g_ptr_array_add(function->breakpoints, name);
  }
  function->watched = MIN(count, POSITIONS_PER_FUNCTION);
  return count;
}

static napi_value text_of(const struct noted_script *script) {
  napi_value result = ask("getScriptSource", "\"scriptId\":\"%d\"", script->id);
  return result ? js_get_named(result, "scriptSource") : NULL;
}

static const struct script *add_script(const struct noted_script *script) {
  HANDLE_SCOPE;
  napi_value text = text_of(script);
  return text ? scripts_add(script->id, script->name, text) : NULL;
}

/* For list_positions. V8 compiles all the functions that it is asked about. */
static char *extent_of(const struct noted_script *noted) {
  const struct script *script = noted->is_minified ? add_script(noted) : NULL;
  if (!script)
    return g_strdup("");
  const char *line = script->text->str;
  const char *end = line + WATCHED_OF_MINIFIED;
  int number = 0;
  for (const char *found; (found = memchr(line, '\n', (size_t)(end - line))) != NULL; number++)
    line = found + 1;
  return g_strdup_printf(",\"end\":" LOCATION_FORMAT, noted->id, number, (int)(end - line));
}

/* In these Nodes a function with breakpoints never looks for an interruption in a loop that has no
 * position, so that `terminate` could not end it. */
static bool could_not_be_stopped(const struct noted_script *script) {
  const napi_node_version *version;
  napi_get_node_version(isolate->env, &version);
  if (watch == process.first_watch || version->major < 21 || version->major > 23)
    return false;
  HANDLE_SCOPE;
  g_autofree char *text = js_string(text_of(script));
  return g_regex_match_simple(
      "\\b(for\\s*\\([^;]{0,80};\\s*;\\s*\\)|while\\s*\\(\\s*(true|1|!0)\\s*\\))"
      "\\s*(;|$|\\{(\\s|//.*|/\\*.*\\*/)*+\\})",
      text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static void watch_script(const struct noted_script *script) {
  if (could_not_be_stopped(script))
    return;
  isolate->breakpoints->mapped = script->is_mapped ? add_script(script) : NULL;
  g_autofree char *extent = extent_of(script);
  guint most = script->most_positions;
  g_autoptr(GArray) positions = list_positions((struct position){script->id, 0, 0}, extent, most);
  guint count = 0;
  for (guint i = 0; i < positions->len && count <= most; i++) {
    struct position position = g_array_index(positions, struct position, i);
    if (!breakpoint_at(position))
      count += watch_function(position, most);
  }
  if (*extent || count > most)
    g_hash_table_add(isolate->breakpoints->partly_watched, GINT_TO_POINTER(script->id));
}

bool breakpoints_set_noted(void) {
  struct breakpoints *breakpoints = isolate->breakpoints;
  bool has_script = false;
  for (guint i = 0; i < breakpoints->noted->len; i++) {
    struct noted_script script = g_array_index(breakpoints->noted, struct noted_script, i);
    has_script = has_script || !script.is_module;
    watch_script(&script);
    g_free(script.name);
  }
  g_array_set_size(breakpoints->noted, 0);
  return has_script;
}

static void run_trial(void) {
  js_call_preload("trial", 1, (napi_value[]){js_integer(FRAMES_TRIAL_ARGUMENT)});
}

static struct position end_of_trial(void) {
  napi_value trial = js_preload_function("trial");
  struct position start = {v8.function_script_id(trial), v8.function_line(trial),
                           v8.function_column(trial)};
  g_autoptr(GArray) positions = list_positions(start, WITHIN_FUNCTION, POSITIONS_PER_PAGE);
  return positions->len ? g_array_index(positions, struct position, positions->len - 1) : start;
}

/* False if this Node has no inspector, or the hooks cannot be installed. */
static bool enable(void) {
  if (!ask("enable", "%s", "") || !ask("setSkipAllPauses", "\"skip\":true"))
    return false;
  g_autofree char *name = set_breakpoint(end_of_trial());
  return name && debug_hooks_install(isolate->breakpoints->hooks, run_trial, frames_learn) &&
         remove_breakpoint(name) && ask("setBreakpointsActive", "\"active\":false");
}

void breakpoints_before_step(bool may_hide_users_code) {
  if (!isolate->breakpoints || isolate->breakpoints->is_enabled ||
      (process.settings->lines_on_demand && !may_hide_users_code))
    return;
  HANDLE_SCOPE;
  isolate->breakpoints->is_enabled = true;
  if (!enable() && watch_is_first())
    process_refuse("it has no debugger that loopscope knows, so it needs --lines 0");
  breakpoints_set_noted();
}

void breakpoints_watch_callback(uint32_t body) {
  struct breakpoints *breakpoints = isolate->breakpoints;
  if (!breakpoints || g_hash_table_size(breakpoints->partly_watched) == 0 ||
      g_hash_table_size(breakpoints->tried_callbacks) > MOST_CALLBACKS_ADDED ||
      !g_hash_table_add(breakpoints->tried_callbacks, GUINT_TO_POINTER(body)))
    return;
  struct v8_location start;
  const struct script *script = scripts_of_site(body, &start);
  if (!script || !g_hash_table_contains(breakpoints->partly_watched, GINT_TO_POINTER(script->id)))
    return;
  breakpoints->mapped = script->map ? script : NULL;
  g_autoptr(GArray) positions =
      list_positions((struct position){script->id, start.line, start.column}, WITHIN_FUNCTION, 1);
  if (positions->len > 0 && !breakpoint_at(g_array_index(positions, struct position, 0)))
    watch_function(g_array_index(positions, struct position, 0), POSITIONS_PER_PAGE);
}

const struct breakpoint *breakpoints_reached(void) {
  napi_value stack = v8.current_stack(isolate->in_v8, 1, V8_STACK_DETAILED);
  if (v8.frame_count(stack) == 0)
    return NULL;
  napi_value frame = v8.frame_at(stack, isolate->in_v8, 0);
  struct v8_location location = v8.frame_location(frame);
  struct position position = {v8.frame_script_id(frame), location.line, location.column};
  const struct breakpoint *breakpoint = breakpoint_at(position);
  return breakpoint && breakpoint->function->breakpoints->len > 0 ? breakpoint : NULL;
}

void breakpoints_remove(struct function *function) {
  /* At the very end of the stack the request fails. It is made again at the next breakpoint. */
  GPtrArray *names = function->breakpoints;
  while (names->len > 0 && remove_breakpoint(names->pdata[names->len - 1]))
    g_ptr_array_set_size(names, (gint)names->len - 1);
}

void breakpoints_finish(void) {
  const struct breakpoints *breakpoints = isolate->breakpoints;
  if (breakpoints) /* Node writes the coverage later still */
    debug_hooks_finish(!breakpoints->has_coverage &&
                       g_hash_table_size(breakpoints->by_position) > FEW_POSITIONS);
}
