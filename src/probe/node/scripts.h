/* Whose code each of V8's scripts is, and the sites within the user's. */
#ifndef PROBE_NODE_SCRIPTS_H
#define PROBE_NODE_SCRIPTS_H

#include "probe/node/maps.h"
#include "probe/node/owners.h"
#include "probe/v8/js.h"

struct script {
  int id;
  enum owner owner;
  GQuark package;  /* if it is one's, and that has a name */
  uint32_t file;   /* if it is the user's, and has no map */
  struct map *map; /* or NULL */
  const struct script *as_package;
  const GString *text; /* as V8 has it; likewise */
  bool is_global;      /* it is run with no module around it */
  bool starts_with_bom, is_stdin, has_import;
  bool loads_builtins;
  bool calls_hooks; /* those of async_hooks or v8.promiseHooks */
};

void scripts_start(void);

/* For one that has not been on the stack. `text` is its source. */
const struct script *scripts_add(int id, const char *name, napi_value text);

/* Where a map gives the position to a package or to nobody, this is the script as a package's. */
const struct script *scripts_at(const struct script *script, struct v8_location location);
const struct script *scripts_of_frame(napi_value frame);
uint32_t scripts_frame_site(const struct script *script, napi_value frame);

/* The file and line of a package's frame, by the map if there is one. The caller frees the path. */
char *scripts_locate(napi_value frame, uint32_t *line);

/* Of a script of the user's. The source is made on first use. */
const struct source *scripts_source(const struct script *script);
uint32_t scripts_offset(const struct script *script, struct v8_location location);

/* NULL if it is in none that has run. */
const struct script *scripts_of_site(uint32_t site, struct v8_location *location);

/* What stands at a site, where that decides what V8 does unannounced. */
enum site_trait { SITE_PLAIN = 1, SITE_IMPORTS, SITE_ITERATES_ASYNC };
enum site_trait scripts_site_trait(uint32_t site);
/* Whether any site may be of the last sort. */
bool scripts_may_iterate_async(void);

/* Whether it is in the function that V8 makes of a class's fields and static blocks. */
bool scripts_site_sets_fields(uint32_t site);

/* Where the function starts, or 0 if it is not the user's. */
uint32_t scripts_function_site(napi_value function);

/* A site in a script of the user's that may never have run. Line and column count from 1, in the
 * text that V8 has. That is `text`, if it is a string. */
uint32_t scripts_named_site(const char *name, napi_value text, uint32_t line, uint32_t column);
/* Whether a script of this name has a map. */
bool scripts_is_mapped(const char *name);

#endif
