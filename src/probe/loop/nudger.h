/* Makes one timer fall due early or late, if loopscope has asked for the other side of a race. */
#ifndef PROBE_LOOP_NUDGER_H
#define PROBE_LOOP_NUDGER_H

#include <stdint.h>

void nudger_start(void);

/* These bracket the runtime's reading of the clock for a new timer of the user's. */
void nudger_before_timer(void);
void nudger_after_timer(uint64_t due_ms);

/* A timer is held back until some other callback of the loop has had its turn, or none can. */
void nudger_note_users_step(void);
void nudger_note_sleep(void);

#endif
