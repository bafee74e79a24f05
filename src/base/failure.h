/* Errors travel upward as a sentence that names the cause. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include <glib.h>
#include <stdbool.h>

/* Sets `error` and returns false, so that a caller can `return fail(…)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
