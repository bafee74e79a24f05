/* libuv's intrusive lists. Their layout is part of the 1.x ABI, but their declared type changed in
 * 1.46, hence the untyped arguments. */
#ifndef PROBE_LOOP_UV_LIST_H
#define PROBE_LOOP_UV_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct __attribute__((may_alias)) uv_link {
  struct uv_link *next, *previous;
};

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

static inline struct uv_link *uv_list(void *field) {
  return field;
}

static inline bool uv_list_is_empty(void *list) {
  return uv_list(list)->next == list;
}

/* Leaves the link as an empty list, which is how libuv tells that a watcher is not queued. */
static inline void uv_list_remove(void *field) {
  struct uv_link *link = field;
  link->previous->next = link->next;
  link->next->previous = link->previous;
  link->next = link->previous = link;
}

static inline void uv_list_move_after(void *place, void *field) {
  if (place == field)
    return;
  struct uv_link *link = field;
  uv_list_remove(link);
  link->previous = place;
  link->next = link->previous->next;
  link->next->previous = link->previous->next = link;
}

#endif
