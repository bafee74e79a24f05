#include "model/shown.h"

void shown_extend(struct shown *shown, const struct loop *loop, uint32_t moment) {
  for (; shown->claims_seen < loop->claims->len; shown->claims_seen++) {
    uint32_t id = g_array_index(loop->claims, uint32_t, shown->claims_seen);
    if (loop_occurrence(loop, id)->scheduled > shown->until)
      continue;
    if (!shown->late_claims)
      shown->late_claims = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(shown->late_claims, GUINT_TO_POINTER(id),
                        GUINT_TO_POINTER(shown->until + 1));
  }
  shown->until = MAX(shown->until, moment);
}

void shown_clear(struct shown *shown) {
  g_clear_pointer(&shown->late_claims, g_hash_table_unref);
  *shown = (struct shown){0};
}

uint32_t shown_late_claim(const struct shown *shown, uint32_t id) {
  return shown->late_claims
             ? GPOINTER_TO_UINT(g_hash_table_lookup(shown->late_claims, GUINT_TO_POINTER(id)))
             : 0;
}
