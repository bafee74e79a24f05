/* Rations line steps. Each function has an allowance of its own, so that one hot loop does not use
 * up the detail of the callbacks after it. */
#ifndef PROBE_LOOP_ALLOWANCE_H
#define PROBE_LOOP_ALLOWANCE_H

#include <stdbool.h>
#include <stdint.h>

/* Counts a line step of a function that has `positions` places to stop at, each of which is worth a
 * visit. Returns false if this step was its last. */
bool allowance_spend(uint32_t *spent, uint32_t positions);

#endif
