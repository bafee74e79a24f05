/* A saved file holds the text of sources, so it may be read only by those who could read them. */
#ifndef SESSION_PRIVACY_H
#define SESSION_PRIVACY_H

#include "session/target.h"
#include "source/source.h"

#include <sys/stat.h>

/* The mode that a file has for as long as it is not known what will be in it. */
enum { PRIVATE_MODE = S_IRUSR | S_IWUSR };

/* The mode that `path` has, or would have if it were made now. */
mode_t privacy_usual_mode(const char *path);

/* Gives the file as much of `usual` as these sources of the target allow. Only a regular file is
 * changed. */
void privacy_apply(const char *path, mode_t usual, const struct target *target,
                   const GPtrArray *sources);

/* Names those of the sources that are not the main one. NULL if there are none. */
char *privacy_other_sources(const struct source *main_source, const GPtrArray *sources);

#endif
