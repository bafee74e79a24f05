#include "probe/node/promise_table.h"

#include "probe/v8/heap.h"

struct promise_table {
  GArray *all;
  napi_value private_key; /* held */
};

void promise_table_start(void) {
  isolate->promise_table = g_new(struct promise_table, 1);
  *isolate->promise_table = (struct promise_table){
      .all = g_array_set_size(g_array_new(false, true, sizeof(struct promise)), 1)};
  heap_hold(&isolate->promise_table->private_key, v8.new_private(isolate->in_v8, NULL));
}

struct promise *promise_numbered(uint32_t number) {
  return &g_array_index(isolate->promise_table->all, struct promise, number);
}

uint32_t promise_table_find(napi_value promise) {
  uint32_t number = 0;
  napi_value tag = v8.get_private(promise, js_context(), isolate->promise_table->private_key);
  napi_get_value_uint32(isolate->env, tag, &number);
  return number;
}

uint32_t promise_table_add(napi_value promise, struct promise known) {
  struct promise_table *table = isolate->promise_table;
  uint32_t number = table->all->len;
  g_array_append_val(table->all, known);
  v8.set_private(promise, js_context(), table->private_key, js_integer(number));
  return number;
}

uint32_t promise_table_find_or_add(napi_value promise) {
  uint32_t number = promise_table_find(promise);
  return number ? number : promise_table_add(promise, (struct promise){0});
}

void promise_table_link(uint32_t parent_number, uint32_t number) {
  struct promise *parent = promise_numbered(parent_number);
  if (parent->last_dependent)
    promise_numbered(parent->last_dependent)->next_sibling = number;
  else
    parent->first_dependent = number;
  parent->last_dependent = number;
}
