/* Finds jsdom, whose globals a browser's snippet can be run with. */
#ifndef RUNTIME_JSDOM_H
#define RUNTIME_JSDOM_H

#include <glib.h>

/* Its folder, looked for as Node would from `folder` and from here, and then where it is installed
 * for all. `node` is the program that will load it. NULL, with how to install it, if it is nowhere.
 */
char *jsdom_find(const char *folder, const char *node, GError **error);

#endif
