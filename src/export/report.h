/* `report`: the findings as text, or as JSON. */
#ifndef EXPORT_REPORT_H
#define EXPORT_REPORT_H

#include "model/findings.h"

/* With the run's closing sentence. */
void report_write_text(GString *out, const struct loop *loop, const GArray *findings);
void report_write_json(GString *out, const GArray *findings);

#endif
