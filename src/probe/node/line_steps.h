/* Line steps: one for each breakpoint that the program reaches, until its function has had enough.
 */
#ifndef PROBE_NODE_LINE_STEPS_H
#define PROBE_NODE_LINE_STEPS_H

#include <uv.h>

void line_steps_start(uv_loop_t *uv);

#endif
