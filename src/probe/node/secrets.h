/* The texts of environment variables, which no value is to give away. */
#ifndef PROBE_NODE_SECRETS_H
#define PROBE_NODE_SECRETS_H

#include "probe/v8/isolate.h"

void secrets_start(void);
/* Takes note of variables that the program has set. Those that it has removed stay secret. */
void secrets_refresh(void);

struct secret {
  char *name, *text;
  size_t length;
};

/* The longest with which these bytes start, or NULL. */
const struct secret *secrets_at(const char *bytes, size_t length);
size_t secrets_longest(void);

#endif
