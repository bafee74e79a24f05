/* The file around a stream of events: a signature, a version, and blocks with checksums. */
#ifndef TRACE_RECORDING_H
#define TRACE_RECORDING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { RECORDING_VERSION = 2, RECORDING_MAX_BLOCK = 64 << 10 };

/* True as well for a signature that is cut short or that a text transfer has mangled, so that such
 * a file is reported as damaged and never run as a script. */
bool recording_has_signature(const char *bytes, size_t length);

/* These return false, with errno, if the bytes could not be written. */
bool recording_write_header(FILE *file);
bool recording_write_blocks(FILE *file, const uint8_t *bytes, size_t length);

/* Returns the version, or 0 with `error`. */
uint32_t recording_read_header(FILE *file, GError **error);

/* Returns the block's length, 0 at the end, or -1 with `error`. A block that the end of the file
 * cuts is returned as far as it goes. */
ptrdiff_t recording_read_block(FILE *file, uint8_t bytes[RECORDING_MAX_BLOCK], GError **error);

#endif
