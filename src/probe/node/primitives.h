/* Writes what has no parts as console.log would, with secrets left out. */
#ifndef PROBE_NODE_PRIMITIVES_H
#define PROBE_NODE_PRIMITIVES_H

#include "probe/v8/js.h"

/* Each returns false if it has cut the text short, at about `room` bytes. */

/* Of any value that is not an object. A string is quoted. */
bool primitives_write(GString *out, napi_value value, size_t room);
/* A string as it stands, but on one line. */
bool primitives_write_bare(GString *out, napi_value string, size_t room);
bool primitives_write_key(GString *out, napi_value name, size_t room);
/* In hexadecimal, each with a space before it. */
bool primitives_write_bytes(GString *out, const char *bytes, size_t length, size_t room);

/* `... 3 more items`. */
void primitives_write_rest(GString *out, size_t count, const char *noun);

#endif
