/* What V8's promise hook does not tell of a reaction, read from its stack and its heap. */
#ifndef PROBE_NODE_REACTIONS_H
#define PROBE_NODE_REACTIONS_H

#include "probe/v8/js.h"

/* Call it before the program has run. */
void reactions_start(void);

/* From the hook for a new promise: if `then` is making it, the schedule flags for its arguments. */
uint32_t reactions_handlers(napi_value parent);

bool reactions_is_of_subclass(napi_value new_promise);

/* A reaction for a subclass's promise, or for `for await` over a plain iterable, comes with no
 * hook. It is found at the head of a pending promise's list. The first function offers such a
 * promise, and the second one that such a reaction may come to settle. */
void reactions_watch(napi_value promise);
void reactions_suspect(napi_value promise);
/* True if the reaction of a suspect has been found, on `parent`. */
bool reactions_find(napi_value *suspect, napi_value *parent);
/* The step is over, so their reactions would have been made by now. */
void reactions_clear_suspects(void);

#endif
