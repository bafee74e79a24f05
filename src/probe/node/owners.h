/* Whose code a file is, by its name. */
#ifndef PROBE_NODE_OWNERS_H
#define PROBE_NODE_OWNERS_H

#include "probe/v8/isolate.h"

enum owner {
  OWNER_NODE,
  OWNER_SCHEDULER,    /* setTimeout, nextTick and their like, which only pass a callback on */
  OWNER_CALLBACK_API, /* its requests end by calling the callback that it was given */
  OWNER_CONSOLE,      /* its own callbacks never call the user's code */
  OWNER_LOADER,
  OWNER_PACKAGE,
  OWNER_USER,
};

/* `main_path` is that of the script that the user has named, or "". */
void owners_start(const char *preload_path, const char *main_path);

/* `name` is a path, a URL, or a name such as [eval]. The caller frees the path. */
enum owner owners_of(const char *name);
char *owners_path_of(const char *name);

/* The name of the package that a path lies in, or 0. */
GQuark owners_package_of(const char *path);

bool owners_is_main_script(const char *path);

#endif
