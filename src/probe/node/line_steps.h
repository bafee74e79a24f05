/* Line steps: one for each breakpoint that the program reaches, until its function has had enough.
 */
#ifndef PROBE_NODE_LINE_STEPS_H
#define PROBE_NODE_LINE_STEPS_H

#include <stdbool.h>

/* `may_hide_users_code`: only a line step could show that this step runs any. */
void line_steps_before_step(bool may_hide_users_code);

#endif
