/* The rows of the timeline: one for each queue that the run uses, as the view groups them. */
#ifndef VIEW_LANES_H
#define VIEW_LANES_H

#include "model/queues.h"

struct lanes {
  int count;
  struct lane {
    const char *name;
    unsigned queues;
  } each[QUEUE_COUNT];
};

/* Those that are beyond `most` share the last. */
struct lanes lanes_of(struct lens lens, int most);
int lanes_row(const struct lanes *lanes, enum queue queue);
int lanes_name_width(const struct lanes *lanes);

#endif
