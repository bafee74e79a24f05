/* Starts to watch a loop. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "probe/loop/watch.h"

struct watched_loop {
  const struct adapter *adapter;
  void *adapters_state;
  uv_loop_t *uv;
  const char *version; /* such as "node 20.1.0" */
  const char *script;  /* or NULL */
  uint32_t thread;     /* the runtime's number for it; 0 for the main one */
  bool starts_in_poll;
};

/* Call it on the loop's own thread, once the process is connected. The first call must have
 * returned before another is made. */
void probe_watch(const struct watched_loop *loop);

#endif
