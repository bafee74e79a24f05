/* Bisection. GLib's and libc's find only an exact match. */
#ifndef BASE_SORTED_H
#define BASE_SORTED_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* How many elements have a key of at most `limit`. The key is the uint32_t at `key_offset` in each,
 * and never falls from one to the next. */
static inline uint32_t count_up_to(const GArray *array, size_t key_offset, uint32_t limit) {
  size_t stride = g_array_get_element_size((GArray *)array);
  uint32_t low = 0;
  for (uint32_t high = array->len; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    uint32_t key;
    memcpy(&key, array->data + middle * stride + key_offset, sizeof key);
    if (key <= limit)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

#endif
