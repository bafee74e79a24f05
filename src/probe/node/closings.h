/* The callback of `server.close`, which waits for the server's last connection. To Node it is
 * only a listener, called from a tick. */
#ifndef PROBE_NODE_CLOSINGS_H
#define PROBE_NODE_CLOSINGS_H

#include "probe/node/resources.h"

void closings_start(void);
void closings_add_server(const struct resource *server, napi_value wrap);

/* A handle, which may be a server's, is being closed. */
void closings_begin(const struct resource *resource);

/* A tick is to emit `close`. Returns the occurrence that has waited for that, or 0. */
uint32_t closings_end(uint64_t async_id);

#endif
