/* Records what the program prints with stdio, whose streams and their buffering stay as they are.
 */
#ifndef PROBE_CALLS_STANDARD_IO_H
#define PROBE_CALLS_STANDARD_IO_H

#include <stdbool.h>

/* `is_programs`: the program prints with it, and not only its runtime. */
void standard_io_start(bool is_programs);

/* From within the probe, but not from a write: records what has been printed and is still in a
 * buffer, so that it belongs to the step that printed it. */
void standard_io_record_buffered(void);

#endif
