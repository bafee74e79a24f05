/* Records the previews of values, each text once. */
#ifndef PROBE_NODE_VALUES_H
#define PROBE_NODE_VALUES_H

#include "probe/v8/js.h"

/* Sets isolate->values, if they are wanted. */
void values_start(void);

/* Whether they are wanted, and the run has not had its fill. Call it before each batch. */
bool values_can_be_taken(void);

/* `detail` may be NULL. It is set to 0 if the preview says it all, or the run has had its fill. */
uint32_t values_record(napi_value value, uint32_t *detail);

#endif
