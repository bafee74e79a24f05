#include "probe/v8/identities.h"

struct identity {
  napi_value object; /* weak */
  gpointer data;
  GDestroyNotify free;
};

struct identities {
  GPtrArray *all;
  GHashTable *by_address;
  unsigned age; /* of the heap, when those addresses were good */
};

void identities_start(void) {
  isolate->identities = g_new(struct identities, 1);
  *isolate->identities =
      (struct identities){.all = g_ptr_array_new(), .by_address = g_hash_table_new(NULL, NULL)};
}

static void enter(const struct identity *identity) {
  g_hash_table_insert(isolate->identities->by_address,
                      GSIZE_TO_POINTER(heap_word_of(identity->object)), identity->data);
}

static void follow_collections(struct identities *identities) {
  if (identities->age == heap_age())
    return;
  identities->age = heap_age();
  g_hash_table_remove_all(identities->by_address);
  for (guint i = identities->all->len; i-- > 0;) {
    struct identity *identity = identities->all->pdata[i];
    if (identity->object) {
      enter(identity);
    } else {
      identity->free(identity->data);
      g_free(g_ptr_array_remove_index_fast(identities->all, i));
    }
  }
}

gpointer identities_get(napi_value object) {
  follow_collections(isolate->identities);
  return g_hash_table_lookup(isolate->identities->by_address,
                             GSIZE_TO_POINTER(heap_word_of(object)));
}

void identities_set(napi_value object, gpointer data, GDestroyNotify free) {
  follow_collections(isolate->identities);
  struct identity *identity = g_new(struct identity, 1);
  *identity = (struct identity){.data = data, .free = free};
  js_hold_weakly(&identity->object, object);
  g_ptr_array_add(isolate->identities->all, identity);
  enter(identity);
}
