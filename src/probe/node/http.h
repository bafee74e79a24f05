/* Names a connection by the HTTP request that is under way on it, and a server's step by the
 * request that it has received. */
#ifndef PROBE_NODE_HTTP_H
#define PROBE_NODE_HTTP_H

#include "probe/v8/js.h"

void http_begin(napi_value socket, napi_value method, napi_value url, bool is_served);
void http_end(napi_value socket);

/* A connect has ended. */
void http_catch_up(void);

#endif
