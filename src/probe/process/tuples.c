#include "probe/process/tuples.h"

#include <string.h>

static guint hash_tuple(gconstpointer key) {
  const struct tuple *tuple = key;
  uint64_t hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(tuple->parts); i++)
    hash = hash * 1000003 + tuple->parts[i];
  return (guint)(hash ^ hash >> 32);
}

static gboolean same_tuple(gconstpointer a, gconstpointer b) {
  return memcmp(a, b, sizeof(struct tuple)) == 0;
}

GHashTable *tuples_new_full(GDestroyNotify free_value) {
  return g_hash_table_new_full(hash_tuple, same_tuple, g_free, free_value);
}

GHashTable *tuples_new(void) {
  return tuples_new_full(NULL);
}

void tuples_insert(GHashTable *table, const struct tuple *key, gpointer value) {
  g_hash_table_insert(table, g_memdup2(key, sizeof *key), value);
}
