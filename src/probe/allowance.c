#include "probe/allowance.h"

#include "probe/probe.h"

/* A large program has many hot functions. Once it has had this many allowances in all, each further
 * function gets that fraction of one. */
enum { ALLOWANCES_IN_ALL = 25 };

bool allowance_spend(uint32_t *spent, uint32_t positions) {
  static uint64_t spent_in_all;
  uint64_t allowance = probe_settings()->line_allowance;
  if (++spent_in_all > allowance * ALLOWANCES_IN_ALL)
    allowance /= ALLOWANCES_IN_ALL;
  return ++*spent < allowance + positions;
}
