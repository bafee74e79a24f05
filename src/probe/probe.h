/* Starts to watch a loop. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "probe/loop/watch.h"

/* Call it on the loop's own thread, once process_connect has succeeded. The first call must have
 * returned before another is made. `version` is such as "node 20.1.0". */
void probe_watch(const struct adapter *adapter, void *adapters_state, const char *version,
                 uv_loop_t *uv);

#endif
