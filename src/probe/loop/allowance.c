#include "probe/loop/allowance.h"

#include "probe/loop/watch.h"

/* A large program has many hot functions. Once it has had this many allowances in all, each further
 * function gets that fraction of one. */
enum { ALLOWANCES_IN_ALL = 25 };

bool allowance_spend(uint32_t *spent, uint32_t positions) {
  uint64_t allowance = process.settings->line_allowance;
  if (++watch->line_steps > allowance * ALLOWANCES_IN_ALL)
    allowance /= ALLOWANCES_IN_ALL;
  return ++*spent < allowance + positions;
}
