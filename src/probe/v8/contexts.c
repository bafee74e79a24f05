#include "probe/v8/contexts.h"

enum {
  CONTEXT_SCOPE_INFO = 2,
  CONTEXT_OUTER = 3,
  CONTEXT_HEADER_WORDS = 2, /* slots are numbered from the first word beyond */
  CONTEXT_FIXED_SLOTS = 2,  /* some have one more, for an extension */

  SCOPE_INFO_COUNT = 3,
  MOST_NAMES_IN_LINE = 74, /* more are in a hash table of name and index */
  MOST_WORDS_BEFORE_OWN_NAME = 1,
};

napi_value contexts_outer(napi_value context) {
  uintptr_t outer = heap_field(context, CONTEXT_OUTER);
  bool has_variables = heap_is_object(outer) && heap_is_object(heap_fields(outer)[CONTEXT_OUTER]);
  return has_variables ? heap_handle(outer) : NULL;
}

static napi_value name_at(napi_value holder, int index) {
  napi_value name = heap_handle(heap_field(holder, index));
  return js_is(name, napi_string) ? name : NULL;
}

/* A function expression's name is a variable too, in the last slot. It is described after the
 * others, by the name and that slot. */
static napi_value own_name(napi_value info, int first_word, int last_slot) {
  for (int word = first_word; word <= first_word + MOST_WORDS_BEFORE_OWN_NAME; word++)
    if (heap_is_object(heap_field(info, word)))
      return heap_field(info, word + 1) == heap_from_integer(last_slot) ? name_at(info, word)
                                                                        : NULL;
  return NULL;
}

static void add(GArray *variables, napi_value name, int slot) {
  if (name)
    g_array_append_vals(variables, &(struct context_variable){name, slot}, 1);
}

void contexts_list(napi_value context, GArray *variables) {
  napi_value info = heap_handle(heap_field(context, CONTEXT_SCOPE_INFO));
  int count = heap_integer(heap_field(info, SCOPE_INFO_COUNT));
  int slots = heap_length(context);
  bool is_outermost = !heap_is_object(heap_field(context, CONTEXT_OUTER));
  if (is_outermost || count < 0 || count + CONTEXT_FIXED_SLOTS > slots)
    return;
  bool may_have_own_name = slots > count + CONTEXT_FIXED_SLOTS;
  if (count == 0 && !may_have_own_name)
    return;
  /* Later versions have a few more integers in front of the names. */
  int names = SCOPE_INFO_COUNT + 1;
  while (count > 0 && !heap_is_object(heap_field(info, names)))
    names++;
  bool is_hashed = count > MOST_NAMES_IN_LINE;
  napi_value own = may_have_own_name && count > 0
                       ? own_name(info, names + (is_hashed ? 1 : count) + count, slots - 1)
                       : NULL;
  int first_slot = slots - count - (own != NULL);
  for (int i = 0; i < count && !is_hashed; i++)
    add(variables, name_at(info, names + i), first_slot + i);
  napi_value table = is_hashed ? heap_handle(heap_field(info, names)) : NULL;
  for (int i = 0; table && i + 1 < heap_length(table); i++)
    add(variables, name_at(table, HEAP_FIRST_ELEMENT + i),
        first_slot + heap_integer(heap_field(table, HEAP_FIRST_ELEMENT + i + 1)));
  add(variables, own, slots - 1);
}

/* The slot may hold a cell or a boxed number, which V8 knows how to read. */
napi_value contexts_read(napi_value context, struct context_variable variable) {
  uintptr_t word = heap_field(context, CONTEXT_HEADER_WORDS + variable.slot);
  if (!heap_is_object(word))
    return heap_handle(word);
  return heap_is_hole(word) ? NULL : intrinsics_load_variable(context, variable.name);
}
