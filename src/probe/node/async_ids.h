/* Node's C++ object keeps its async id as a double among a few pointers and flags, at an offset
 * that varies with the version. Read as doubles those others are all far below 1, so the id is the
 * first word that is a whole number. Each function returns 0 if there is none. */
#ifndef PROBE_NODE_ASYNC_IDS_H
#define PROBE_NODE_ASYNC_IDS_H

#include <stdint.h>

uint64_t async_id_of_wrap(const void *wrap);

/* `data` may be an addon's, or never set. It is followed only if it leads to the start of an object
 * that the handle or request lies inside, as Node's does. */
uint64_t async_id_of_member(const void *member, const void *data);

/* A uv_work_t has no pointer back, but lies just behind the id in the same object. */
uint64_t async_id_of_work(const void *work);

#endif
