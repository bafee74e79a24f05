/* Holds a program that is far ahead of what is shown. */
#ifndef PROBE_PROCESS_HOLD_H
#define PROBE_PROCESS_HOLD_H

/* With the clock paused: waits for as long as loopscope wants, unless somebody else would notice.
 */
void hold_if_wanted(void);

#endif
