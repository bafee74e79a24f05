/* Looks at the stack during a long step, to see where its time goes. */
#ifndef PROBE_NODE_SAMPLES_H
#define PROBE_NODE_SAMPLES_H

void samples_start(void);

#endif
