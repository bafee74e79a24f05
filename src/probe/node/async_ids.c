#include "probe/node/async_ids.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { WORDS_SEARCHED = 12, LARGEST_WRAP = 2048 };

static uint64_t id_at(const void *object, int word) {
  double number;
  memcpy(&number, (const char *)object + word * (ptrdiff_t)sizeof number, sizeof number);
  return number >= 1 && number < 0x1p53 && (double)(uint64_t)number == number ? (uint64_t)number
                                                                              : 0;
}

uint64_t async_id_of_wrap(const void *wrap) {
  uint64_t id = 0;
  for (int word = 1; word < WORDS_SEARCHED && id == 0; word++)
    id = id_at(wrap, word);
  return id;
}

uint64_t async_id_of_member(const void *member, const void *data) {
  uintptr_t offset = (uintptr_t)member - (uintptr_t)data;
  bool lies_inside = offset != 0 && offset <= LARGEST_WRAP && offset % sizeof(void *) == 0;
  return lies_inside ? async_id_of_wrap(data) : 0;
}

uint64_t async_id_of_work(const void *work) {
  for (int word = -1; word > -WORDS_SEARCHED; word--)
    if (id_at(work, word)) /* of two together, the second is the trigger's */
      return id_at(work, word - 1) ? id_at(work, word - 1) : id_at(work, word);
  return 0;
}
