/* The listeners of signals: they wait without keeping the process alive, and are ready from
 * the moment at which libuv's handler has caught one. */
#ifndef PROBE_NODE_SIGNALS_H
#define PROBE_NODE_SIGNALS_H

#include "probe/node/resources.h"

void signals_start(void);
void signals_add(struct resource *resource);
void signals_remove(struct resource *resource);

/* Unless it is waiting already. */
void signals_let_wait(struct resource *resource);
/* It runs no JavaScript. */
void signals_report_arrivals(void);
/* Its callback is about to begin. */
void signals_take(struct resource *resource);

#endif
