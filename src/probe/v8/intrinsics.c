#include "probe/v8/intrinsics.h"

#include "probe/process/memory.h"
#include "probe/v8/chain.h"

#include <string.h>

enum { TRY_CATCH_WORDS = 16 };

/* v8::internal::Runtime::Function. */
struct listed {
  int32_t id, type;
  const char *name;
  intrinsic *entry;
  int8_t argument_count, result_size;
};

struct intrinsics {
  const struct listed *list;
  intrinsic *unwind, *load_variable, *scope_of_generator;
  napi_value trial;
  const uintptr_t *handler; /* where V8 notes the frame and stack pointers that a throw goes to */
};

static bool is_listed_at(const struct listed *list, int id) {
  return memory_is_readable(&list[id]) && list[id].id == id && memory_is_readable(&list[id].entry);
}

static const struct listed *find_list(void) {
  const struct listed **table = isolate->in_v8;
  for (size_t i = 0; i < ISOLATE_TABLE_WORDS; i++)
    if (is_listed_at(table[i], 0) && is_listed_at(table[i], 1) && is_listed_at(table[i], 2) &&
        is_listed_at(table[i], 3))
      return table[i];
  return NULL;
}

/* Each of those that are wanted comes well before the end of the list. */
static intrinsic *find(const struct listed *list, const char *name) {
  for (int id = 0; list[id].id == id && list[id].type == list->type; id++)
    if (strcmp(list[id].name, name) == 0)
      return list[id].entry;
  return NULL;
}

/* The preload's `catches` has thrown to itself. */
static const uintptr_t *find_handler(void) {
  frame_pointer frame = CHAIN_HERE;
  uintptr_t catches = heap_word_of(isolate->intrinsics->trial);
  while (frame && frame[FRAME_FUNCTION] != catches)
    frame = chain_caller(frame);
  const uintptr_t *table = isolate->in_v8;
  for (size_t i = 0; frame && i + 1 < ISOLATE_TABLE_WORDS; i++)
    if (table[i] == (uintptr_t)frame && table[i + 1] < table[i] &&
        table[i + 1] > (uintptr_t)CHAIN_HERE)
      return &table[i];
  return NULL;
}

static uintptr_t unwind(int count, const uintptr_t *first, void *in_v8) {
  struct intrinsics *intrinsics = isolate->intrinsics;
  uintptr_t exception = intrinsics->unwind(count, first, in_v8);
  if (intrinsics->trial)
    intrinsics->handler = find_handler();
  else if (intrinsics->handler && isolate->on_throw)
    isolate->on_throw(intrinsics->handler[1]);
  return exception;
}

intrinsic *intrinsics_replace(const char *name, intrinsic *replacement) {
  intrinsic *real = find(isolate->intrinsics->list, name);
  intrinsic **table = isolate->in_v8;
  for (size_t i = 0; real && i < ISOLATE_TABLE_WORDS; i++)
    if (table[i] == real)
      table[i] = replacement;
  return real;
}

bool intrinsics_start(void) {
  struct intrinsics *intrinsics = isolate->intrinsics = g_new0(struct intrinsics, 1);
  const struct listed *list = intrinsics->list = find_list();
  if (!list)
    return false;
  intrinsics->unwind = intrinsics_replace("UnwindAndFindExceptionHandler", unwind);
  intrinsics->load_variable = find(list, "LoadLookupSlot");
  intrinsics->scope_of_generator = find(list, "GetGeneratorScopeDetails");
  intrinsics->trial = js_preload_function("catches");
  js_call_preload("catches", 0, NULL);
  intrinsics->trial = NULL;
  return intrinsics->handler && intrinsics->load_variable && intrinsics->scope_of_generator;
}

napi_value intrinsics_load_variable(napi_value context, napi_value name) {
  uintptr_t try_catch[TRY_CATCH_WORDS];
  v8.start_catching(try_catch, isolate->in_v8);
  v8.enter_context(context);
  napi_value value =
      heap_handle(isolate->intrinsics->load_variable(1, (uintptr_t *)name, isolate->in_v8));
  v8.exit_context(context);
  bool has_thrown = !js_is_value(value);
  if (has_thrown) /* only what is thrown through the public interface is cleared by catching it */
    v8.throw_exception(isolate->in_v8, name);
  v8.stop_catching(try_catch);
  return has_thrown ? NULL : value;
}

napi_value intrinsics_scope_of_generator(napi_value generator, int index) {
  /* Handles are made one above the other, except at the end of a block of them. */
  napi_value second;
  napi_value first;
  do {
    second = js_integer((uint32_t)index);
    first = heap_handle(heap_word_of(generator));
  } while ((uintptr_t *)first != (uintptr_t *)second + 1);
  napi_value details =
      heap_handle(isolate->intrinsics->scope_of_generator(2, (uintptr_t *)first, isolate->in_v8));
  return js_is_value(details) && !js_is(details, napi_object)
             ? NULL
             : heap_handle(heap_field(details, HEAP_ELEMENTS));
}
