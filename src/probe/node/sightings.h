/* Lists the variables that a frame can see, and where each has its value. */
#ifndef PROBE_NODE_SIGHTINGS_H
#define PROBE_NODE_SIGHTINGS_H

#include "probe/node/layouts.h"

void sightings_start(void);

/* For what is known of the variables of one call, or of one context: a tuple of name and slot →
 * anything that g_free will free. */
GHashTable *sightings_new_store(void);

struct frame_to_read {
  frame_pointer frame;
  const struct layout *layout; /* NULL if it cannot be read */
  GHashTable *store;
  napi_value result; /* that it is about to return, or NULL */
};

/* It is good for as long as the present handle scope. */
struct sighting {
  const char *name; /* interned; NULL for an argument that has none */
  enum bound_as bound_as;
  GHashTable *store;
  int slot;
  enum { FROM_HANDLE, FROM_CONTEXT, FROM_MODULE, FROM_GLOBAL } way;
  napi_value handle; /* its value, which is NULL if it has none yet; or else its context */
};

/* At most `most` of them, innermost first. Where it must choose, it takes those that are used. */
GArray *sightings_from(const struct frame_to_read *frame, guint most, bool *is_partial);
/* Those that outlive a frame that had this context. */
GArray *sightings_outside(napi_value context, const struct layout *layout);

/* NULL if it is not initialized. */
napi_value sightings_value(const struct sighting *sighting);

#endif
