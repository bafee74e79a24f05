#include "probe/node/maps.h"

#include "probe/loop/recorder.h"
#include "probe/node/owners.h"
#include "probe/process/tuples.h"
#include "source/mapped.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_ORIGINAL = 16 << 20, LONGEST_WRAPPER = 400 };

struct map {
  struct mapped mapped; /* with no `map` in it, the script is its file inside a wrapper */
  GPtrArray *paths;
  uint32_t *files;
  bool is_main;
  GHashTable *variable_names; /* by offset and name */
};

bool maps_is_script_name(const char *path) {
  return g_regex_match_simple("\\.([cm]?[jt]sx?|coffee|vue|svelte)$", path,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static GString *read_file(const char *path, off_t limit) {
  struct stat file;
  g_autofree char *bytes = NULL;
  gsize length;
  bool is_read = g_path_is_absolute(path) && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
                 file.st_size <= limit && g_file_get_contents(path, &bytes, &length, NULL);
  return is_read ? g_string_new_len(bytes, (gssize)length) : NULL;
}

/* A bundler names its sources by a scheme of its own, from the project's folder. */
static char *resolve(const char *url, const char *folder) {
  const char *scheme_end = strstr(url, "://");
  if (g_str_has_prefix(url, "file://"))
    return owners_path_of(url);
  if (!scheme_end)
    return g_canonicalize_filename(url, folder);
  const char *path = strchr(scheme_end + strlen("://"), '/');
  return g_canonicalize_filename(path ? path + 1 : "", NULL);
}

/* Sets the folder from which its sources are named. */
static struct source_map *read_map(const char *url, char **folder) {
  if (g_str_has_prefix(url, "data:")) {
    const char *comma = strchr(url, ',');
    bool is_base64 = comma && g_strstr_len(url, comma - url, ";base64");
    g_autofree char *json = !comma      ? NULL
                            : is_base64 ? g_strdup(comma + 1)
                                        : g_uri_unescape_string(comma + 1, NULL);
    gsize length = json ? strlen(json) : 0;
    if (is_base64 && length > 1)
      g_base64_decode_inplace(json, &length);
    return json ? source_map_parse(json, length) : NULL;
  }
  if (strstr(url, "://") && !g_str_has_prefix(url, "file://"))
    return NULL;
  g_autofree char *plain =
      g_str_has_prefix(url, "file://") ? NULL : g_uri_unescape_string(url, NULL);
  g_autofree char *path = resolve(plain ? plain : url, *folder);
  g_autoptr(GString) json = read_file(path, SOURCE_MAP_LIMIT);
  g_free(*folder);
  *folder = g_path_get_dirname(path);
  return json ? source_map_parse(json->str, json->len) : NULL;
}

/* jest and vitest put a function's head in front of the first line. */
static uint32_t wrapper_length(const GString *text) {
  static const struct {
    const char *start, *end;
  } wrappers[] = {{"({\"Object.<anonymous>\":function(", "){"}, {"'use strict';async (", ")=>{{"}};
  for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
    const char *end =
        g_str_has_prefix(text->str, wrappers[i].start)
            ? g_strstr_len(text->str, MIN((gssize)text->len, LONGEST_WRAPPER), wrappers[i].end)
            : NULL;
    if (end)
      return (uint32_t)((size_t)(end - text->str) + strlen(wrappers[i].end));
  }
  return 0;
}

static bool is_newer(const char *path, const char *other) {
  struct stat file;
  struct stat others;
  return stat(path, &file) == 0 && stat(other, &others) == 0 && file.st_mtime > others.st_mtime;
}

static void free_source(gpointer source) {
  if (source)
    source_free(source);
}

static struct map *new_map(const GString *text) {
  struct map *map = g_new0(struct map, 1);
  map->mapped = (struct mapped){.generated = source_new("", text->str, text->len),
                                .wrapper_columns = wrapper_length(text),
                                .sources = g_ptr_array_new_with_free_func(free_source)};
  map->paths = g_ptr_array_new_with_free_func(g_free);
  map->variable_names = tuples_new();
  return map;
}

static void free_map(struct map *map) {
  g_clear_pointer(&map->mapped.map, source_map_free);
  source_free((struct source *)map->mapped.generated);
  g_ptr_array_unref(map->mapped.sources);
  g_ptr_array_unref(map->paths);
  g_hash_table_unref(map->variable_names);
  g_free(map);
}

static enum generated take_originals(struct map *map, const char *script, const char *folder) {
  const GArray *originals = map->mapped.map->originals;
  bool is_suspect = false;
  for (guint i = 0; i < originals->len; i++) {
    const struct original *original = &g_array_index(originals, struct original, i);
    char *path = resolve(original->name, folder);
    g_ptr_array_add(map->paths, path);
    bool is_users = !original->is_ignored && owners_of(path) == OWNER_USER &&
                    (maps_is_script_name(path) || g_str_equal(path, script));
    g_autoptr(GString) on_disk =
        is_users && !original->text ? read_file(path, LARGEST_ORIGINAL) : NULL;
    const GString *text = original->text ? original->text : on_disk;
    if (is_users && !text)
      return GENERATED_SOURCE_MISSING;
    is_suspect = is_suspect || (on_disk && is_newer(path, script));
    g_ptr_array_add(map->mapped.sources, is_users ? source_new(path, text->str, text->len) : NULL);
  }
  if (map->mapped.map->mappings->len == 0)
    return GENERATED_MAP_UNREAD;
  return mapped_is_consistent(&map->mapped, is_suspect) ? GENERATED_NOT : GENERATED_MAP_STALE;
}

static enum generated follow_url(struct map *map, const char *path, const char *url) {
  g_autofree char *script = g_canonicalize_filename(path, NULL);
  g_autofree char *folder = g_path_get_dirname(script);
  map->mapped.map = read_map(url, &folder);
  return map->mapped.map ? take_originals(map, script, folder) : GENERATED_MAP_UNREAD;
}

/* Node blanks out types where they stand, and a loader may do so with a first line of `#!`. */
static bool keeps_positions(const char *ran, const char *written) {
  for (; *written; ran = g_utf8_next_char(ran), written = g_utf8_next_char(written)) {
    gunichar character = g_utf8_get_char(ran);
    bool is_blanked = g_unichar_isspace(character) || character == 0xfeff || strchr(";()/", *ran);
    if (!*ran || (*ran == '\n') != (*written == '\n') ||
        (character != g_utf8_get_char(written) && !is_blanked))
      return false;
  }
  return true;
}

/* A script with no map is its file on the disk, unless a hook has compiled that. */
static struct map *compare_with_disk(const char *path, const GString *text, uint32_t *file) {
  g_autoptr(GString) on_disk = read_file(path, LARGEST_ORIGINAL);
  if (!on_disk || g_string_equal(on_disk, text)) {
    *file = record_file(path, text->str, text->len, GENERATED_NOT, false);
    return NULL;
  }
  struct map *map = new_map(text);
  struct source *written = source_new(path, on_disk->str, on_disk->len);
  g_ptr_array_add(map->mapped.sources, written);
  g_ptr_array_add(map->paths, g_strdup(path));
  bool is_same =
      keeps_positions(map->mapped.generated->text + map->mapped.wrapper_columns, written->text);
  if (is_same && map->mapped.wrapper_columns > 0)
    return map;
  *file = is_same ? record_file(path, on_disk->str, on_disk->len, GENERATED_NOT, false)
                  : record_file(path, text->str, text->len, GENERATED_WITHOUT_MAP, false);
  free_map(map);
  return NULL;
}

struct map *maps_load(const char *path, const GString *text, uint32_t *file) {
  g_autofree char *url = source_map_url(text->str, text->len);
  struct map *map = url ? new_map(text) : compare_with_disk(path, text, file);
  enum generated fault = url ? follow_url(map, path, url) : GENERATED_NOT;
  if (fault != GENERATED_NOT) {
    g_clear_pointer(&map, free_map);
    *file = record_file(path, text->str, text->len, fault, false);
  }
  if (!map)
    return NULL;
  map->files = g_new0(uint32_t, map->paths->len);
  map->is_main = owners_is_main_script(path);
  return map;
}

static struct origin_of_code unwrap(const struct mapped *mapped, uint32_t line, uint32_t column) {
  uint32_t shift = line == 1 ? mapped->wrapper_columns : 0;
  bool is_inside = column > shift && line <= source_line_count(mapped->sources->pdata[0]);
  return (struct origin_of_code){is_inside ? 0 : MAPS_TO_NOTHING, line, column - shift};
}

struct place_in_file maps_find(const struct map *map, uint32_t line, uint32_t column) {
  struct origin_of_code origin =
      (map->mapped.map ? mapped_find : unwrap)(&map->mapped, line, column);
  if (origin.original == MAPS_TO_NOTHING)
    return (struct place_in_file){0};
  return (struct place_in_file){map->mapped.sources->pdata[origin.original] != NULL,
                                origin.original, map->paths->pdata[origin.original], origin.line,
                                origin.column};
}

uint32_t maps_file(struct map *map, int32_t original) {
  const struct source *source = map->mapped.sources->pdata[original];
  if (!map->files[original])
    map->files[original] =
        record_file(source->path, source->text, source->length, GENERATED_NOT, map->is_main);
  return map->files[original];
}

const struct source *maps_generated(const struct map *map) {
  return map->mapped.generated;
}

char *maps_function_name(const struct map *map, uint32_t offset, const char *name) {
  /* That of jest's wrapper. */
  if (g_str_equal(name, "Object.<anonymous>"))
    return g_strdup("");
  return map->mapped.map ? mapped_function_name(&map->mapped, offset, name) : g_strdup(name);
}

const char *maps_variable_name(struct map *map, uint32_t offset, const char *name) {
  if (!map->mapped.map || g_str_equal(name, "this") || g_str_equal(name, "return"))
    return name;
  gpointer known;
  if (!g_hash_table_lookup_extended(map->variable_names, TUPLE(offset, (uintptr_t)name), NULL,
                                    &known)) {
    g_autofree char *original = mapped_variable_name(&map->mapped, offset, name);
    known = (gpointer)g_intern_string(original);
    tuples_insert(map->variable_names, TUPLE(offset, (uintptr_t)name), known);
  }
  return known;
}
