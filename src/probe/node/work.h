/* Work that reaches the thread pool with no request of Node's to announce it: that of zlib, and
 * of addons. */
#ifndef PROBE_NODE_WORK_H
#define PROBE_NODE_WORK_H

#include "probe/node/resources.h"

void work_start(void);

/* A resource has been made; or one that seems to be only a scope, as an addon's work does. */
void work_note_made(uint64_t async_id);
void work_note_scope(uint64_t async_id);
/* The stack on which that happened may be gone from here on. */
void work_catch_up(void);

/* It does not call V8. */
void work_submitted(uv_req_t *request);
/* False if the request is not one for which no resource could be found. */
bool work_finish_anonymous(uv_req_t *request);

#endif
