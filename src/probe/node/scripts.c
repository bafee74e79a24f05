#include "probe/node/scripts.h"

#include "probe/loop/recorder.h"
#include "probe/process/process.h"
#include "probe/process/tuples.h"
#include "source/expressions.h"

#include <glib.h>
#include <string.h>

#define BOM "\xEF\xBB\xBF"

struct place {
  const struct script *script;
  struct v8_location location;
  bool sets_fields;
  enum site_trait trait; /* 0 until it is asked for */
};

struct scripts {
  GHashTable *by_id; /* struct script */
  GHashTable *sites;
  GHashTable *places;  /* site → struct place */
  GHashTable *sources; /* by script */
  bool may_iterate_async;
  char *preload_path, *dom_path, *main_script;
  char *main_package; /* the path as far as its last node_modules/NAME/, if it has one */
};

void scripts_start(const char *preload, const char *main_path) {
  struct scripts *scripts = isolate->scripts = g_new0(struct scripts, 1);
  scripts->by_id = g_hash_table_new(NULL, NULL);
  scripts->sites = tuples_new();
  scripts->places = g_hash_table_new(NULL, NULL);
  scripts->sources = g_hash_table_new(NULL, NULL);
  scripts->preload_path = g_strdup(preload);
  scripts->dom_path = g_canonicalize_filename("../dom.cjs", preload);
  /* Node follows links, such as those in node_modules/.bin. */
  scripts->main_script = realpath(main_path, NULL);
  g_autoptr(GRegex) package =
      g_regex_new("^.*/node_modules/(@[^/]+/)?[^/]+/", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (g_regex_match(package, scripts->main_script ? scripts->main_script : main_path, 0, &match))
    scripts->main_package = g_match_info_fetch(match, 0);
}

char *scripts_path_of(const char *name) {
  if (!g_str_has_prefix(name, "file://"))
    return g_strdup(name);
  const char *path = name + strlen("file://");
  char *decoded = g_uri_unescape_segment(path, path + strcspn(path, "?#"), NULL);
  decoded = decoded ? decoded : g_strdup(path);
  if (g_str_has_suffix(decoded, "/[eval1]")) /* -e or -, run as a module */
    g_strlcpy(decoded, process.settings->script_is_argument ? "[eval]" : "[stdin]",
              strlen(decoded));
  return decoded;
}

static enum owner owner_within_node(const char *module) {
  static const struct {
    const char *prefix;
    enum owner owner;
  } modules[] = {
      {"internal/async_hooks", OWNER_SCHEDULER},
      {"async_hooks", OWNER_SCHEDULER},
      {"internal/timers", OWNER_SCHEDULER},
      {"timers", OWNER_SCHEDULER},
      {"internal/process/task_queues", OWNER_SCHEDULER},
      {"fs", OWNER_CALLBACK_API},
      {"dns", OWNER_CALLBACK_API},
      {"internal/dns/callback_resolver", OWNER_CALLBACK_API},
      {"internal/crypto/pbkdf2", OWNER_CALLBACK_API},
      {"internal/crypto/scrypt", OWNER_CALLBACK_API},
      {"internal/crypto/random", OWNER_CALLBACK_API},
      {"internal/console/", OWNER_CONSOLE},
      {"internal/modules/", OWNER_LOADER},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(modules); i++)
    if (g_str_has_prefix(module, modules[i].prefix))
      return modules[i].owner;
  return OWNER_NODE;
}

enum owner scripts_owner(const char *name) {
  struct scripts *scripts = isolate->scripts;
  if (g_str_has_prefix(name, "node:"))
    return owner_within_node(name + strlen("node:"));
  g_autofree char *path = scripts_path_of(name);
  if (strcmp(path, "[eval]") == 0 || strcmp(path, "[stdin]") == 0)
    return OWNER_USER;
  if (strcmp(path, scripts->preload_path) == 0)
    return OWNER_SCHEDULER;
  if (strcmp(path, scripts->dom_path) == 0)
    return OWNER_PACKAGE;
  /* Debian's Node keeps some of its own modules in /usr/share/nodejs, beside packaged libraries. */
  if (path[0] != '/' || g_str_has_prefix(path, "/usr/share/nodejs/"))
    return OWNER_PACKAGE;
  bool in_main_package = scripts->main_package && g_str_has_prefix(path, scripts->main_package);
  const char *rest = in_main_package ? path + strlen(scripts->main_package) - 1 : path;
  return strstr(rest, "/node_modules/") ? OWNER_PACKAGE : OWNER_USER;
}

static bool is_typescript(const char *path) {
  return g_str_has_suffix(path, ".ts") || g_str_has_suffix(path, ".mts") ||
         g_str_has_suffix(path, ".cts");
}

static bool iterates_async(const char *text, gssize length) {
  return g_strstr_len(text, length, "for await") || g_strstr_len(text, length, "yield*");
}

static void record_source(struct script *script, const char *name, napi_value frame) {
  g_autofree char *path = scripts_path_of(name);
  const GString *compiled = script->text = js_text(v8.frame_script_source(frame));
  isolate->scripts->may_iterate_async |= iterates_async(compiled->str, -1);
  script->starts_with_bom = g_str_has_prefix(compiled->str, BOM);
  script->has_import = strstr(compiled->str, "import(") || strstr(compiled->str, "import (");
  script->is_global = name[0] == '[';
  script->is_stdin = strcmp(name, "[stdin]") == 0;
  /* Node blanks out types where they stand, so positions hold for the file as it was written. */
  script->file = is_typescript(path) ? record_file_from_disk(path)
                                     : record_file(path, compiled->str, compiled->len);
}

const struct script *scripts_of_frame(napi_value frame) {
  int id = v8.frame_script_id(frame);
  struct script *script = g_hash_table_lookup(isolate->scripts->by_id, GINT_TO_POINTER(id));
  if (script)
    return script;
  g_autofree char *name = js_string(v8.frame_script_name(frame));
  script = g_new(struct script, 1);
  *script = (struct script){.id = id,
                            .owner = scripts_owner(name),
                            .loads_builtins = g_str_equal(name, "node:internal/bootstrap/realm") ||
                                              g_str_equal(name, "node:internal/bootstrap/loaders"),
                            .calls_hooks = g_str_equal(name, "node:internal/async_hooks") ||
                                           g_str_equal(name, "node:internal/promise_hooks")};
  if (script->owner == OWNER_USER)
    record_source(script, name, frame);
  g_hash_table_insert(isolate->scripts->by_id, GINT_TO_POINTER(id), script);
  return script;
}

static struct v8_location without_bom(const struct script *script, struct v8_location location) {
  location.column -= script->starts_with_bom && location.line == 0 && location.column > 0;
  return location;
}

const struct source *scripts_source(const struct script *script) {
  struct source *source = g_hash_table_lookup(isolate->scripts->sources, script);
  if (!source) {
    source = source_new("", script->text->str, script->text->len);
    g_hash_table_insert(isolate->scripts->sources, (gpointer)script, source);
  }
  return source;
}

uint32_t scripts_offset(const struct script *script, struct v8_location location) {
  location = without_bom(script, location);
  return source_offset(scripts_source(script), (uint32_t)MAX(location.line, 0) + 1,
                       (uint32_t)MAX(location.column, 0) + 1);
}

/* The search of the line is bounded, as a bundle has only one. */
static enum site_trait trait_of(const struct place *place) {
  enum { REACH = 200 };
  const struct source *source = scripts_source(place->script);
  const char *text = source->text;
  const char *at = text + scripts_offset(place->script, place->location);
  g_autofree char *import =
      place->script->has_import ? expressions_import(source, (uint32_t)(at - text)) : NULL;
  if (import)
    return SITE_IMPORTS;
  const char *start = at;
  while (start > text && at - start < REACH && start[-1] != '\n')
    start--;
  return iterates_async(start, at - start + (gssize)strlen("for await")) ? SITE_ITERATES_ASYNC
                                                                         : SITE_PLAIN;
}

enum site_trait scripts_site_trait(uint32_t site) {
  struct place *place = g_hash_table_lookup(isolate->scripts->places, GUINT_TO_POINTER(site));
  if (place && !place->trait)
    place->trait = trait_of(place);
  return place ? place->trait : SITE_PLAIN;
}

bool scripts_site_sets_fields(uint32_t site) {
  const struct place *place = g_hash_table_lookup(isolate->scripts->places, GUINT_TO_POINTER(site));
  return place && place->sets_fields;
}

bool scripts_may_iterate_async(void) {
  return isolate->scripts->may_iterate_async;
}

/* `name` is NULL, or empty, for a function that has none. */
static uint32_t site_at(const struct script *script, struct v8_location location, napi_value name) {
  /* The functions that V8 makes for a class share positions with the code around it. */
  struct tuple key = {{script->file, (uintptr_t)location.line, (uintptr_t)location.column,
                       js_is(name, napi_string) ? (uintptr_t)v8.name_hash(name) : 0}};
  uint32_t site = GPOINTER_TO_UINT(g_hash_table_lookup(isolate->scripts->sites, &key));
  if (site != 0)
    return site;
  struct place place = {.script = script, .location = location};
  location = without_bom(script, location);
  g_autofree char *function = js_string(name);
  place.sets_fields = g_str_has_suffix(function, "_initializer>");
  site = record_site(script->file, (uint32_t)location.line + 1, (uint32_t)location.column + 1,
                     function);
  tuples_insert(isolate->scripts->sites, &key, GUINT_TO_POINTER(site));
  g_hash_table_insert(isolate->scripts->places, GUINT_TO_POINTER(site),
                      g_memdup2(&place, sizeof place));
  return site;
}

uint32_t scripts_frame_site(const struct script *script, napi_value frame) {
  return site_at(script, v8.frame_location(frame), v8.frame_function_name(frame));
}

uint32_t scripts_function_site(napi_value function) {
  napi_value target = v8.function_bound_target(function);
  if (js_is(target, napi_function))
    function = target;
  const struct script *script = g_hash_table_lookup(
      isolate->scripts->by_id, GINT_TO_POINTER(v8.function_script_id(function)));
  if (!script || script->owner != OWNER_USER)
    return 0;
  struct v8_location start = {v8.function_line(function), v8.function_column(function)};
  return site_at(script, start, v8.function_name(function));
}

uint32_t scripts_named_site(const char *name, uint32_t line, uint32_t column) {
  if (line == 0 || scripts_owner(name) != OWNER_USER)
    return 0;
  g_autofree char *path = scripts_path_of(name);
  /* The name may come from the text of an error, and so be that of any file. */
  bool is_script = path[0] == '[' || g_strcmp0(path, isolate->scripts->main_script) == 0 ||
                   g_regex_match_simple("\\.[cm]?[jt]s$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  return is_script ? record_site(record_file_from_disk(path), line, column, "") : 0;
}
