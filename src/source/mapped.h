/* A generated script with its map and its original sources: where each of its positions came
 * from, and what its functions and variables were called there. */
#ifndef SOURCE_MAPPED_H
#define SOURCE_MAPPED_H

#include "source/source.h"
#include "source/source_map.h"

struct mapped {
  const struct source *generated;
  uint32_t wrapper_columns; /* in front of its first line, of which the map knows nothing */
  struct source_map *map;
  GPtrArray *sources; /* for each of the map's originals; NULL for one that is not the user's */
};

/* Lines and columns count from 1. */
struct origin_of_code {
  int32_t original; /* MAPS_TO_NOTHING for what a compiler has added */
  uint32_t line, column;
};

struct origin_of_code mapped_find(const struct mapped *mapped, uint32_t line, uint32_t column);

/* False if the map was made for other texts than these. `is_suspect`: a source was changed after
 * the script was made. */
bool mapped_is_consistent(const struct mapped *mapped, bool is_suspect);

/* What the function, or the variable, that has this name at this offset was first called. The
 * caller frees each. A variable that the user did not write gives NULL. */
char *mapped_function_name(const struct mapped *mapped, uint32_t offset, const char *name);
char *mapped_variable_name(const struct mapped *mapped, uint32_t offset, const char *name);

#endif
