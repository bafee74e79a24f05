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
  GHashTable *by_id;   /* struct script */
  GHashTable *by_path; /* the latest of the user's */
  GHashTable *sites;
  GHashTable *places;  /* site → struct place */
  GHashTable *sources; /* by script */
  bool may_iterate_async;
};

void scripts_start(void) {
  struct scripts *scripts = isolate->scripts = g_new0(struct scripts, 1);
  scripts->by_id = g_hash_table_new(NULL, NULL);
  scripts->by_path = g_hash_table_new(g_str_hash, g_str_equal);
  scripts->sites = tuples_new();
  scripts->places = g_hash_table_new(NULL, NULL);
  scripts->sources = g_hash_table_new(NULL, NULL);
}

static bool iterates_async(const char *text, gssize length) {
  return g_strstr_len(text, length, "for await") || g_strstr_len(text, length, "yield*");
}

static void take_source(struct script *script, const char *name, napi_value text) {
  char *path = owners_path_of(name);
  const GString *compiled = script->text = js_text(text);
  isolate->scripts->may_iterate_async |= iterates_async(compiled->str, -1);
  script->starts_with_bom = g_str_has_prefix(compiled->str, BOM);
  script->has_import = strstr(compiled->str, "import(") || strstr(compiled->str, "import (");
  script->is_global = name[0] == '[';
  script->is_stdin = strcmp(name, "[stdin]") == 0;
  script->map = maps_load(path, compiled, &script->file);
  if (script->map)
    script->as_package =
        g_memdup2(&(struct script){.id = script->id, .owner = OWNER_PACKAGE}, sizeof *script);
  g_hash_table_replace(isolate->scripts->by_path, path, script);
}

const struct script *scripts_add(int id, const char *name, napi_value text) {
  struct script *script = g_hash_table_lookup(isolate->scripts->by_id, GINT_TO_POINTER(id));
  if (script && id != 0)
    return script;
  script = g_new(struct script, 1);
  *script = (struct script){.id = id,
                            .owner = owners_of(name),
                            .package = owners_package_of(name),
                            .loads_builtins = g_str_equal(name, "node:internal/bootstrap/realm") ||
                                              g_str_equal(name, "node:internal/bootstrap/loaders"),
                            .calls_hooks = g_str_equal(name, "node:internal/async_hooks") ||
                                           g_str_equal(name, "node:internal/promise_hooks")};
  if (script->owner == OWNER_USER)
    take_source(script, name, text);
  if (id != 0 || !*name)
    g_hash_table_insert(isolate->scripts->by_id, GINT_TO_POINTER(id), script);
  return script;
}

static struct v8_location without_bom(const struct script *script, struct v8_location location) {
  location.column -= script->starts_with_bom && location.line == 0 && location.column > 0;
  return location;
}

static struct place_in_file place_in_file(const struct script *script,
                                          struct v8_location location) {
  location = without_bom(script, location);
  uint32_t line = (uint32_t)MAX(location.line, 0) + 1;
  uint32_t column = (uint32_t)MAX(location.column, 0) + 1;
  return script->map ? maps_find(script->map, line, column)
                     : (struct place_in_file){.is_users = true, .line = line, .column = column};
}

const struct script *scripts_at(const struct script *script, struct v8_location location) {
  return script->map && !place_in_file(script, location).is_users ? script->as_package : script;
}

static const struct script *whole_script_of(napi_value frame) {
  int id = v8.frame_script_id(frame);
  const struct script *script = g_hash_table_lookup(isolate->scripts->by_id, GINT_TO_POINTER(id));
  if (script)
    return script;
  g_autofree char *name = js_string(v8.frame_script_name(frame));
  return scripts_add(id, name, v8.frame_script_source(frame));
}

const struct script *scripts_of_frame(napi_value frame) {
  const struct script *script = whole_script_of(frame);
  return script->map ? scripts_at(script, v8.frame_location(frame)) : script;
}

char *scripts_locate(napi_value frame, uint32_t *line) {
  struct v8_location location = v8.frame_location(frame);
  struct place_in_file place = place_in_file(whole_script_of(frame), location);
  g_autofree char *name = js_string(v8.frame_script_name(frame));
  *line = place.path ? place.line : (uint32_t)location.line + 1;
  return place.path ? g_strdup(place.path) : owners_path_of(name);
}

const struct source *scripts_source(const struct script *script) {
  if (script->map)
    return maps_generated(script->map);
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

const struct script *scripts_of_site(uint32_t site, struct v8_location *location) {
  const struct place *place = g_hash_table_lookup(isolate->scripts->places, GUINT_TO_POINTER(site));
  *location = place ? place->location : (struct v8_location){0};
  return place ? place->script : NULL;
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
  struct tuple key = {{(uintptr_t)script, (uintptr_t)location.line, (uintptr_t)location.column,
                       js_is(name, napi_string) ? (uintptr_t)v8.name_hash(name) : 0}};
  uint32_t site = GPOINTER_TO_UINT(g_hash_table_lookup(isolate->scripts->sites, &key));
  if (site != 0)
    return site;
  struct place place = {.script = script, .location = location};
  struct place_in_file in_file = place_in_file(script, location);
  g_autofree char *function = js_string(name);
  place.sets_fields = g_str_has_suffix(function, "_initializer>");
  g_autofree char *original =
      script->map ? maps_function_name(script->map, scripts_offset(script, location), function)
                  : NULL;
  site = record_site(script->map ? maps_file(script->map, in_file.original) : script->file,
                     in_file.line, in_file.column, original ? original : function);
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
  return scripts_at(script, start) == script ? site_at(script, start, v8.function_name(function))
                                             : 0;
}

static const struct script *script_named(const char *name) {
  g_autofree char *path = owners_path_of(name);
  return g_hash_table_lookup(isolate->scripts->by_path, path);
}

bool scripts_is_mapped(const char *name) {
  return script_named(name) && script_named(name)->map;
}

uint32_t scripts_named_site(const char *name, napi_value text, uint32_t line, uint32_t column) {
  if (line == 0 || owners_of(name) != OWNER_USER)
    return 0;
  const struct script *script = script_named(name);
  if (!script && name[0] != '[' && js_is(text, napi_string))
    script = scripts_add(0, name, text);
  struct v8_location location = {(int)line - 1, (int)column - 1};
  if (script)
    return scripts_at(script, location) == script ? site_at(script, location, NULL) : 0;
  g_autofree char *path = owners_path_of(name);
  /* The name may come from the text of an error, and so be that of any file. */
  bool is_script = path[0] == '[' || owners_is_main_script(path) || maps_is_script_name(path);
  return is_script ? record_site(record_file_from_disk(path), line, column, "") : 0;
}
