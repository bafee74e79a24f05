/* Reads a source map, of version 3, plain or indexed. It is outside input, and nothing in it
 * is trusted. */
#ifndef SOURCE_SOURCE_MAP_H
#define SOURCE_SOURCE_MAP_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { SOURCE_MAP_LIMIT = 64 << 20 /* bytes */, MAPS_TO_NOTHING = -1 };

/* Lines and columns count from 0, the columns in UTF-16 units. */
struct mapping {
  uint32_t line, column;
  int32_t original, name; /* indexes, or MAPS_TO_NOTHING */
  uint32_t original_line, original_column;
};

struct original {
  char *name;    /* with the map's root before it */
  GString *text; /* or NULL */
  bool is_ignored;
};

struct source_map {
  GArray *mappings; /* in the order of the generated text */
  GArray *originals;
  GPtrArray *names;
};

/* NULL if it is no such map, or is over the limit. */
struct source_map *source_map_parse(const char *json, size_t length);
void source_map_free(struct source_map *map);

/* The mapping that covers a generated position, or NULL. */
const struct mapping *source_map_find(const struct source_map *map, uint32_t line, uint32_t column);

/* What a script's closing comment gives as the URL of its map, or NULL. The caller frees it. */
char *source_map_url(const char *text, size_t length);

#endif
