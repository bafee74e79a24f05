#include "probe/node/promise_table.h"

#include "probe/v8/heap.h"

enum { EMBEDDERS_WORD = 5 };

struct promise_table {
  GArray *all;
  uint32_t retired;    /* the latest, which may still be looked at */
  uint32_t first_free; /* they are linked as siblings */
};

/* A promise's number. Below 0, all that is still of use once it has retired. */
static int32_t tag_of(napi_value promise) {
  uintptr_t word = heap_field(promise, EMBEDDERS_WORD);
  return heap_is_object(word) ? 0 : heap_integer(word);
}

static void set_tag(napi_value promise, int32_t tag) {
  heap_fields(heap_word_of(promise))[EMBEDDERS_WORD] = heap_from_integer(tag);
}

bool promise_table_start(void) {
  isolate->promise_table = g_new(struct promise_table, 1);
  *isolate->promise_table = (struct promise_table){
      .all = g_array_set_size(g_array_new(false, true, sizeof(struct promise)), 1)};
  napi_value trial;
  napi_create_promise(isolate->env, &(napi_deferred){0}, &trial);
  if (v8.internal_field_count(trial) < 1 || heap_field(trial, EMBEDDERS_WORD) != 0)
    return false;
  set_tag(trial, 1);
  return *v8.internal_field(trial, 0) == heap_from_integer(1);
}

struct promise *promise_numbered(uint32_t number) {
  return &g_array_index(isolate->promise_table->all, struct promise, number);
}

uint32_t promise_table_find(napi_value promise) {
  return (uint32_t)MAX(tag_of(promise), 0);
}

uint32_t promise_table_add(napi_value promise, struct promise known) {
  struct promise_table *table = isolate->promise_table;
  uint32_t number = table->first_free ? table->first_free : table->all->len;
  if (table->first_free)
    table->first_free = promise_numbered(number)->next_sibling;
  else
    g_array_set_size(table->all, number + 1);
  *promise_numbered(number) = known;
  set_tag(promise, (int32_t)number);
  return number;
}

uint32_t promise_table_find_or_add(napi_value promise) {
  int32_t tag = tag_of(promise);
  return tag > 0 ? (uint32_t)tag
                 : promise_table_add(
                       promise, (struct promise){.site = (uint32_t)-tag / 2, .is_v8s = -tag % 2});
}

void promise_table_retire(napi_value promise) {
  struct promise_table *table = isolate->promise_table;
  uint32_t number = promise_table_find(promise);
  const struct promise *known = promise_numbered(number);
  /* A subclass can settle one whose reaction still waits. */
  if (number == 0 || known->followed || known->reaction)
    return;
  set_tag(promise, -(int32_t)(known->site * 2 + known->is_v8s));
  if (table->retired) {
    promise_numbered(table->retired)->next_sibling = table->first_free;
    table->first_free = table->retired;
  }
  table->retired = number;
}

void promise_table_link(uint32_t parent_number, uint32_t number) {
  struct promise *parent = promise_numbered(parent_number);
  if (parent->last_dependent)
    promise_numbered(parent->last_dependent)->next_sibling = number;
  else
    parent->first_dependent = number;
  parent->last_dependent = number;
}
