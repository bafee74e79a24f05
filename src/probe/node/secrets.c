#include "probe/node/secrets.h"

#include <string.h>
#include <unistd.h>

typedef uint64_t prefix; /* a text that is shorter than this is no secret */

struct secrets {
  GHashTable *by_prefix; /* → GSList of struct secret, the longest first */
  size_t longest;
  uintptr_t fingerprint; /* of the environment */
};

void secrets_start(void) {
  isolate->secrets = g_new(struct secrets, 1);
  *isolate->secrets = (struct secrets){.by_prefix = g_hash_table_new(NULL, NULL)};
}

static gpointer key_of(const char *bytes) {
  prefix start;
  memcpy(&start, bytes, sizeof start);
  return GSIZE_TO_POINTER(start);
}

const struct secret *secrets_at(const char *bytes, size_t length) {
  if (length < sizeof(prefix))
    return NULL;
  for (GSList *each = g_hash_table_lookup(isolate->secrets->by_prefix, key_of(bytes)); each;
       each = each->next) {
    const struct secret *secret = each->data;
    if (secret->length <= length && memcmp(secret->text, bytes, secret->length) == 0)
      return secret;
  }
  return NULL;
}

static int longest_first(gconstpointer a, gconstpointer b) {
  return ((const struct secret *)a)->length < ((const struct secret *)b)->length;
}

static void add(const char *entry) {
  struct secrets *secrets = isolate->secrets;
  const char *text = strchr(entry, '=');
  size_t length = text ? strlen(++text) : 0;
  const struct secret *known = secrets_at(text, length);
  if (length < sizeof(prefix) || (known && known->length == length))
    return;
  struct secret secret = {g_strndup(entry, (gsize)(text - 1 - entry)), g_strdup(text), length};
  GSList *alike = g_hash_table_lookup(secrets->by_prefix, key_of(text));
  g_hash_table_insert(
      secrets->by_prefix, key_of(text),
      g_slist_insert_sorted(alike, g_memdup2(&secret, sizeof secret), longest_first));
  secrets->longest = MAX(secrets->longest, length);
}

void secrets_refresh(void) {
  uintptr_t fingerprint = 0;
  for (char **entry = environ; entry && *entry; entry++)
    fingerprint = fingerprint * 1000003 + (uintptr_t)*entry;
  if (fingerprint == isolate->secrets->fingerprint)
    return;
  isolate->secrets->fingerprint = fingerprint;
  for (char **entry = environ; entry && *entry; entry++)
    add(*entry);
}

size_t secrets_longest(void) {
  return isolate->secrets->longest;
}
