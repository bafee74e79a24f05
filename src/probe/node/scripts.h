/* Whose code each of V8's scripts is, and the sites within the user's. */
#ifndef PROBE_NODE_SCRIPTS_H
#define PROBE_NODE_SCRIPTS_H

#include "probe/v8/js.h"
#include "source/source.h"

enum owner {
  OWNER_NODE,
  OWNER_SCHEDULER,    /* setTimeout, nextTick and their like, which only pass a callback on */
  OWNER_CALLBACK_API, /* its requests end by calling the callback that it was given */
  OWNER_CONSOLE,      /* its own callbacks never call the user's code */
  OWNER_LOADER,
  OWNER_PACKAGE,
  OWNER_USER,
};

struct script {
  int id;
  enum owner owner;
  uint32_t file;       /* if it is the user's */
  const GString *text; /* as V8 has it; likewise */
  bool is_global;      /* it is run with no module around it */
  bool starts_with_bom, is_stdin, has_import;
  bool loads_builtins;
  bool calls_hooks; /* those of async_hooks or v8.promiseHooks */
};

void scripts_start(const char *preload_path, const char *main_path);

/* `name` is a path, a URL, or a name such as [eval]. */
enum owner scripts_owner(const char *name);
char *scripts_path_of(const char *name);

const struct script *scripts_of_frame(napi_value frame);
uint32_t scripts_frame_site(const struct script *script, napi_value frame);

/* Of a script of the user's. The source is made on first use. */
const struct source *scripts_source(const struct script *script);
uint32_t scripts_offset(const struct script *script, struct v8_location location);

/* What stands at a site, where that decides what V8 does unannounced. */
enum site_trait { SITE_PLAIN = 1, SITE_IMPORTS, SITE_ITERATES_ASYNC };
enum site_trait scripts_site_trait(uint32_t site);
/* Whether any site may be of the last sort. */
bool scripts_may_iterate_async(void);

/* Whether it is in the function that V8 makes of a class's fields and static blocks. */
bool scripts_site_sets_fields(uint32_t site);

/* Where the function starts, or 0 if it is not the user's. */
uint32_t scripts_function_site(napi_value function);

/* A site in a script of the user's that may never have run. Line and column count from 1. */
uint32_t scripts_named_site(const char *name, uint32_t line, uint32_t column);

#endif
