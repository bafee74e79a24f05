/* Records what the program writes to standard output and standard error, however it writes it. */
#ifndef PROBE_OUTPUT_H
#define PROBE_OUTPUT_H

void output_start(void);

/* The program has forked, so bytes that the probe never sees may now reach the same pipes. */
void output_expect_children(void);

/* Waits until loopscope has read such bytes, so that they keep their place among the events. */
void output_await_children(void);

#endif
