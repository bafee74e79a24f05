/* Records what the program prints with stdio, whose streams and their buffering stay as they are.
 */
#ifndef PROBE_STANDARD_IO_H
#define PROBE_STANDARD_IO_H

/* Returns what is wrong with this libc, or NULL. */
const char *standard_io_start(void);

/* From within the probe, but not from a write: records what has been printed and is still in a
 * buffer, so that it belongs to the step that printed it. */
void standard_io_record_buffered(void);

#endif
