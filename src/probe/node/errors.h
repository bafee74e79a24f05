/* What the program's errors show of the probe, and what the probe reads of them. */
#ifndef PROBE_NODE_ERRORS_H
#define PROBE_NODE_ERRORS_H

#include "probe/v8/js.h"

void errors_start(void);

/* Records the error, and ends the step that threw it. None of the program's code is run. */
void errors_report_uncaught(napi_value error);
void errors_report_unhandled(napi_value reason, napi_value promise);

#endif
