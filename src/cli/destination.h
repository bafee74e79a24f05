/* The care that a command takes of the file that -o names. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "cli/options.h"

struct format {
  const char *name; /* with its article */
  bool (*recognizes)(const char *bytes, size_t length);
};

/* Whether the path leads to a file that has something else in it. */
bool destination_is_foreign(const char *path, const struct format *format);

/* False, with a complaint, if writing it would destroy something. `model` may be NULL. */
bool destination_is_safe(const struct options *options, const struct format *format,
                         const struct target *target, const struct model *model);

/* Says so if the file holds more than the target's own source. */
void destination_name_sources(const char *path, const struct loop *loop, const GPtrArray *sources);

#endif
