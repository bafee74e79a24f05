/* Keeps something for each of some of V8's objects, without marking them or keeping them alive. */
#ifndef PROBE_V8_IDENTITIES_H
#define PROBE_V8_IDENTITIES_H

#include "probe/v8/heap.h"

void identities_start(void);

/* NULL if nothing is kept for it. */
gpointer identities_get(napi_value object);
/* `free` is called some time after the object has died. */
void identities_set(napi_value object, gpointer data, GDestroyNotify free);

#endif
