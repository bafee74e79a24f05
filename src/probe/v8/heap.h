/* V8's objects as words. A word is a small integer in its upper half, or an address plus one. An
 * address is good only until something is allocated; a handle keeps up with its object. */
#ifndef PROBE_V8_HEAP_H
#define PROBE_V8_HEAP_H

#include "probe/v8/js.h"

/* False if this V8 has other words, as it does with compressed pointers. */
bool heap_start(void);

static inline uintptr_t heap_word_of(napi_value handle) {
  return *(const uintptr_t *)handle;
}

static inline bool heap_is_object(uintptr_t word) {
  return word & 1;
}

static inline int32_t heap_integer(uintptr_t word) {
  return (int32_t)((uint64_t)word >> 32);
}

static inline uintptr_t heap_from_integer(int32_t integer) {
  return (uintptr_t)((uint64_t)(uint32_t)integer << 32);
}

static inline uintptr_t *heap_fields(uintptr_t object) {
  return (uintptr_t *)(object - 1);
}

static inline uintptr_t heap_field(napi_value object, int index) {
  return heap_fields(heap_word_of(object))[index];
}

/* Of a context or an internal array. */
static inline int heap_length(napi_value object) {
  uintptr_t word = heap_field(object, 1);
  return heap_integer(word) ? heap_integer(word) : (int32_t)word; /* plain, in Node 26 */
}

/* A new handle. Making one moves nothing. */
napi_value heap_handle(uintptr_t word);

/* The hole stands in a variable that is not initialized. */
bool heap_is_hole(uintptr_t word);

/* Those of any JavaScript object start after its map, its properties and its elements. */
enum { HEAP_FIRST_FIELD = 3 };
/* Those of a JavaScript array. */
enum { HEAP_ELEMENTS = 2, HEAP_FIRST_ELEMENT = 2 };

/* Collections so far. */
unsigned heap_age(void);

#endif
