#include "source/source_map.h"

#include <jansson.h>
#include <string.h>

enum { DIGIT_BITS = 5, DIGIT_CONTINUES = 1 << DIGIT_BITS, MOST_FIELDS = 5, LONGEST_TAIL = 4096 };

static void clear_original(gpointer data) {
  struct original *original = data;
  g_free(original->name);
  if (original->text)
    g_string_free(original->text, true);
}

void source_map_free(struct source_map *map) {
  g_array_unref(map->mappings);
  g_array_unref(map->originals);
  g_ptr_array_unref(map->names);
  g_free(map);
}

static int digit_of(char character) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const char *found = character ? strchr(digits, character) : NULL;
  return found ? (int)(found - digits) : -1;
}

/* Adds the next number to `*sum`, which must not turn negative. Its sign is its lowest bit. */
static bool add_number(const char **next, int64_t *sum) {
  int64_t bits = 0;
  for (int shift = 0, digit = DIGIT_CONTINUES; digit & DIGIT_CONTINUES; shift += DIGIT_BITS) {
    digit = digit_of(**next);
    if (digit < 0 || shift > 32)
      return false;
    bits |= (int64_t)(digit % DIGIT_CONTINUES) << shift;
    ++*next;
  }
  *sum += bits & 1 ? -(bits >> 1) : bits >> 1;
  return *sum >= 0 && *sum < INT32_MAX / 2;
}

/* Where one map of an indexed one starts, in the generated text and in the whole map's lists. */
struct section {
  uint32_t line, column, first_original, first_name;
};

static bool read_mappings(struct source_map *map, const char *next, struct section section) {
  int64_t sums[MOST_FIELDS] = {0};
  for (uint32_t line = 0; *next;) {
    if (*next == ';' || *next == ',') {
      line += *next == ';';
      sums[0] = *next++ == ';' ? 0 : sums[0];
      continue;
    }
    int count = 0;
    for (; *next && *next != ';' && *next != ','; count++)
      if (count == MOST_FIELDS || !add_number(&next, &sums[count]))
        return false;
    int64_t original = count > 1 ? section.first_original + sums[1] : MAPS_TO_NOTHING;
    int64_t name = count == MOST_FIELDS ? section.first_name + sums[4] : MAPS_TO_NOTHING;
    if (count == 2 || count == 3 || original >= map->originals->len || name >= map->names->len)
      return false;
    struct mapping mapping = {section.line + line, (uint32_t)sums[0] + (line ? 0 : section.column),
                              (int32_t)original,   (int32_t)name,
                              (uint32_t)sums[2],   (uint32_t)sums[3]};
    g_array_append_val(map->mappings, mapping);
  }
  return true;
}

static const char *text_of(const json_t *value) {
  return json_is_string(value) ? json_string_value(value) : "";
}

static void read_originals(struct source_map *map, const json_t *json) {
  const char *root = text_of(json_object_get(json, "sourceRoot"));
  const json_t *sources = json_object_get(json, "sources");
  guint first = map->originals->len;
  for (size_t i = 0; i < json_array_size(sources); i++) {
    const json_t *text = json_array_get(json_object_get(json, "sourcesContent"), i);
    const char *name = text_of(json_array_get(sources, i));
    struct original original = {
        .name = *name == '/' || strstr(name, "://") ? g_strdup(name)
                                                    : g_build_path("/", root, name, NULL),
        .text = json_is_string(text)
                    ? g_string_new_len(json_string_value(text), (gssize)json_string_length(text))
                    : NULL};
    g_array_append_val(map->originals, original);
  }
  const json_t *ignored = json_object_get(json, "ignoreList");
  ignored = ignored ? ignored : json_object_get(json, "x_google_ignoreList");
  for (size_t i = 0; i < json_array_size(ignored); i++) {
    size_t index = (size_t)json_integer_value(json_array_get(ignored, i));
    if (index < json_array_size(sources))
      g_array_index(map->originals, struct original, first + index).is_ignored = true;
  }
}

static bool read_plain(struct source_map *map, const json_t *json, const json_t *offset) {
  json_int_t line = json_integer_value(json_object_get(offset, "line"));
  json_int_t column = json_integer_value(json_object_get(offset, "column"));
  const json_t *mappings = json_object_get(json, "mappings");
  if (!json_is_string(mappings) || MIN(line, column) < 0 || MAX(line, column) >= INT32_MAX / 2)
    return false;
  struct section section = {(uint32_t)line, (uint32_t)column, map->originals->len, map->names->len};
  /* What lies before its first mapping is not the section's before it. */
  g_array_append_vals(
      map->mappings,
      &(struct mapping){section.line, section.column, MAPS_TO_NOTHING, MAPS_TO_NOTHING, 0, 0},
      offset != NULL);
  read_originals(map, json);
  const json_t *names = json_object_get(json, "names");
  for (size_t i = 0; i < json_array_size(names); i++)
    g_ptr_array_add(map->names, g_strdup(text_of(json_array_get(names, i))));
  return read_mappings(map, json_string_value(mappings), section);
}

static bool read_whole(struct source_map *map, const json_t *json) {
  const json_t *sections = json_object_get(json, "sections");
  bool is_valid = json_integer_value(json_object_get(json, "version")) == 3 &&
                  (sections || read_plain(map, json, NULL));
  for (size_t i = 0; is_valid && i < json_array_size(sections); i++) {
    const json_t *section = json_array_get(sections, i);
    is_valid = read_plain(map, json_object_get(section, "map"), json_object_get(section, "offset"));
  }
  return is_valid;
}

static int compare_places(gconstpointer left, gconstpointer right) {
  const struct mapping *a = left;
  const struct mapping *b = right;
  if (a->line != b->line)
    return a->line < b->line ? -1 : 1;
  return (a->column > b->column) - (a->column < b->column);
}

struct source_map *source_map_parse(const char *json, size_t length) {
  json_t *whole =
      length <= SOURCE_MAP_LIMIT ? json_loadb(json, length, JSON_ALLOW_NUL, NULL) : NULL;
  struct source_map *map = g_new(struct source_map, 1);
  *map = (struct source_map){g_array_new(false, false, sizeof(struct mapping)),
                             g_array_new(false, false, sizeof(struct original)),
                             g_ptr_array_new_with_free_func(g_free)};
  g_array_set_clear_func(map->originals, clear_original);
  if (read_whole(map, whole))
    g_array_sort(map->mappings, compare_places);
  else
    g_clear_pointer(&map, source_map_free);
  json_decref(whole);
  return map;
}

const struct mapping *source_map_find(const struct source_map *map, uint32_t line,
                                      uint32_t column) {
  const struct mapping *mappings = (const struct mapping *)map->mappings->data;
  struct mapping wanted = {.line = line, .column = column};
  guint low = 0;
  for (guint high = map->mappings->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (compare_places(&mappings[middle], &wanted) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  const struct mapping *found = low > 0 ? &mappings[low - 1] : NULL;
  return found && found->line == line && found->original != MAPS_TO_NOTHING ? found : NULL;
}

/* A test runner closes its wrapper after the comment. */
static bool is_only_closing(const char *tail) {
  return strlen(tail) < LONGEST_TAIL &&
         g_regex_match_simple("^(?:[\\s});]|\\*/|//.*)*+$", tail, G_REGEX_RAW, 0);
}

char *source_map_url(const char *text, size_t length) {
  static const char key[] = " sourceMappingURL=";
  const char *last = NULL;
  for (const char *at = text; (at = memmem(at, length - (size_t)(at - text), key, strlen(key)));
       at++)
    if (at - text >= 3 && at[-3] == '/' && strchr("/*", at[-2]) && strchr("#@", at[-1]))
      last = at + strlen(key);
  size_t size = last ? strcspn(last, " \t\r\n*'\"`") : 0;
  return size > 0 && is_only_closing(last + size) ? g_strndup(last, size) : NULL;
}
