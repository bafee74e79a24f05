/* Hash tables whose keys are a few words. */
#ifndef PROBE_PROCESS_TUPLES_H
#define PROBE_PROCESS_TUPLES_H

#include <glib.h>
#include <stdint.h>

struct tuple {
  uintptr_t parts[5];
};

#define TUPLE(...) (&(struct tuple){{__VA_ARGS__}})

/* Look a tuple up with g_hash_table_lookup. */
GHashTable *tuples_new(void);
GHashTable *tuples_new_full(GDestroyNotify free_value);
void tuples_insert(GHashTable *table, const struct tuple *key, gpointer value);

#endif
