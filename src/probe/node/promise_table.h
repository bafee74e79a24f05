/* What is known of each promise, which carries its number here in the field that V8 leaves
 * to its embedder. */
#ifndef PROBE_NODE_PROMISE_TABLE_H
#define PROBE_NODE_PROMISE_TABLE_H

#include "probe/v8/js.h"

struct promise {
  uint32_t site;
  uint32_t followed; /* its number in the recording, or 0 */
  uint32_t reaction; /* the waiting occurrence that will settle it */
  /* The promises of the reactions that wait on it, in the order of their registration. */
  uint32_t first_dependent, last_dependent, next_sibling;
  GQuark package; /* that made it, or 0 */
  uint8_t kind;   /* of `reaction` */
  bool is_users;
  bool is_v8s; /* the program cannot get hold of it */
};

/* False if promises have no such field. */
bool promise_table_start(void);

/* Good until the next is added. Number 0 is blank. */
struct promise *promise_numbered(uint32_t number);

/* 0 if it has none. */
uint32_t promise_table_find(napi_value promise);
uint32_t promise_table_add(napi_value promise, struct promise known);
uint32_t promise_table_find_or_add(napi_value promise);

/* It has settled. Unless it is followed, its number will be used again, but not at once. */
void promise_table_retire(napi_value promise);

/* The reaction that is to settle `number` has been registered on `parent`. */
void promise_table_link(uint32_t parent, uint32_t number);

#endif
