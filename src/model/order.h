/* Judges an order for what a run printed. Where timing alone decided, the other side is right too.
 */
#ifndef MODEL_ORDER_H
#define MODEL_ORDER_H

#include "model/state.h"

enum { ORDER_MOST_PRINTS = 16, ORDER_NO_OBSTACLE = -1 };

struct order {
  const struct loop *loop;
  int count;
  uint32_t moments[ORDER_MOST_PRINTS]; /* of the prints, as they happened */
  int places[ORDER_MOST_PRINTS];       /* that they have been given so far, from 1; or 0 */
};

/* The index of a print that has no place yet, and that must come before this one. */
int order_obstacle(const struct order *order, int index);

#endif
