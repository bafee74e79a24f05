/* Finds a script's source map, and records the files that the script is to be shown as. It
 * reads only local files. */
#ifndef PROBE_NODE_MAPS_H
#define PROBE_NODE_MAPS_H

#include "source/source.h"

struct map;

/* NULL if there is no map that can be trusted; then the script itself is recorded, as `*file`. */
struct map *maps_load(const char *path, const GString *text, uint32_t *file);

/* Lines and columns count from 1. */
struct place_in_file {
  bool is_users;
  int32_t original;
  const char *path; /* NULL for what a compiler has added */
  uint32_t line, column;
};

struct place_in_file maps_find(const struct map *map, uint32_t line, uint32_t column);
/* It is recorded on first use. */
uint32_t maps_file(struct map *map, int32_t original);
const struct source *maps_generated(const struct map *map);

/* As in source/mapped.h; but a variable's name is interned. */
char *maps_function_name(const struct map *map, uint32_t offset, const char *name);
const char *maps_variable_name(struct map *map, uint32_t offset, const char *name);

bool maps_is_script_name(const char *path);

#endif
