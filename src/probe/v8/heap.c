#include "probe/v8/heap.h"

enum { ANY_COLLECTION = 31 };

struct heap {
  uintptr_t hole; /* it never moves */
  unsigned age;
};

static void on_collection(void *in_v8, int type, int flags) {
  (void)in_v8, (void)type, (void)flags;
  isolate->heap->age++;
}

bool heap_start(void) {
  isolate->heap = g_new0(struct heap, 1);
  v8.add_collection_callback(isolate->in_v8, on_collection, ANY_COLLECTION);
  if (heap_word_of(js_integer(1)) != heap_from_integer(1))
    return false;
  napi_value holey;
  napi_create_array_with_length(isolate->env, 1, &holey);
  isolate->heap->hole = heap_fields(heap_field(holey, HEAP_ELEMENTS))[HEAP_FIRST_ELEMENT];
  return true;
}

napi_value heap_handle(uintptr_t word) {
  napi_value handle = js_integer(0);
  *(uintptr_t *)handle = word;
  return handle;
}

bool heap_is_hole(uintptr_t word) {
  return word == isolate->heap->hole;
}

unsigned heap_age(void) {
  return isolate->heap->age;
}
