/* Which lines two texts have in common. */
#ifndef BASE_DIFF_H
#define BASE_DIFF_H

#include <glib.h>

/* For each of `after`, the number from 1 of its twin in `before`, or 0 if it is new. The twins are
 * in order. The caller frees it. */
guint *diff_twins(char **before, char **after);

#endif
