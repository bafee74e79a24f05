/* Names a handle or a connect as its owner would: `stdin`, `server :3000`. */
#ifndef PROBE_NODE_NAMES_H
#define PROBE_NODE_NAMES_H

#include "probe/node/resources.h"

void names_start(void);

/* The text of an EVENT_NAME. */
GString *names_compose(const char *name, const char *detail);

/* The handle must be open. One that is nothing in particular gets no name. */
void names_name_handle(struct resource *resource);
void names_forget(const struct resource *resource);

void names_name_connect(struct resource *resource, napi_value request);
/* This tick is to emit a stream's error. If a connect has failed, that is its result. */
void names_note_stream_error(uint32_t id, napi_value tick);

/* `127.0.0.1:3000`, or "" while it has none. The caller frees it. */
char *names_peer_of(const uv_handle_t *socket);

#endif
