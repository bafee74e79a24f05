/* Writes a value in the style of console.log, within bounds. It reads only own properties, through
 * their descriptors, and so runs no getter, trap, toString or custom inspector. */
#ifndef PROBE_NODE_PREVIEW_H
#define PROBE_NODE_PREVIEW_H

#include "probe/v8/js.h"

/* A preview is one short line. A detail goes further, with a line for each part. */
enum extent { EXTENT_PREVIEW, EXTENT_DETAIL };

/* Appends it. Returns false if something was left out that a detail might show. */
bool preview_write(GString *out, napi_value value, enum extent extent);

#endif
