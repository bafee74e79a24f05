/* Line steps. The preload sets a conditional breakpoint at every position of the user's scripts;
 * the condition calls line_steps_report and is never true. */
#ifndef PROBE_NODE_LINE_STEPS_H
#define PROBE_NODE_LINE_STEPS_H

#include "probe/node/stack.h"

/* The user's code has called something that may call it back from an internal callback, which only
 * a line step would reveal. */
void line_steps_consider_demand(const struct sample *sample);

void line_steps_before_step(void);

/* Returns the function's number. Of its positions, the first `watched` have a breakpoint. */
uint32_t line_steps_add_function(uint32_t positions, uint32_t watched, uint32_t script_length);

/* Takes the cost of the breakpoint off the clock. Nothing may read the clock before this. */
void line_steps_discount(uint32_t function, bool is_call);
void line_steps_report(uint32_t function);

#endif
