/* Which lessons a person has finished: a line for each, in a file under XDG_STATE_HOME. */
#ifndef SESSION_PROGRESS_H
#define SESSION_PROGRESS_H

#include <glib.h>
#include <stdbool.h>

/* The set of their targets, which the caller frees. */
GHashTable *progress_load(void);

bool progress_add(const char *target, GError **error);

#endif
