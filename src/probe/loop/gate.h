/* The way into the probe from the program, and out again. */
#ifndef PROBE_LOOP_GATE_H
#define PROBE_LOOP_GATE_H

#include <stdbool.h>

void gate_open(void);
/* The runtime is being taken apart. From here on only output is recorded. */
void gate_close(void);

/* Every way into the probe is bracketed by these two, which stop the clock and keep errno. Entering
 * fails on a thread whose loop is not watched, and from within; then there is nothing to leave. */
bool gate_enter(void);
void gate_leave(void);
bool gate_can_enter(void);
bool gate_is_entered(void);

/* A handler may have interrupted malloc, so the probe must not be entered from one. */
bool gate_is_in_signal_handler(void);

/* Reports everything that has become ready since the probe last had control. */
void gate_catch_up(void);
bool gate_enter_and_catch_up(void);

#endif
