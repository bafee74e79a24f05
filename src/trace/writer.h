/* Encodes events, wherever they came from, as a recording of today's version. */
#ifndef TRACE_WRITER_H
#define TRACE_WRITER_H

#include "trace/event.h"

#include <glib.h>
#include <stdio.h>

struct writer;

/* `file` is borrowed, and is left as it is until the first flush. */
struct writer *writer_new(FILE *file, unsigned limit_gib);
void writer_free(struct writer *writer);

void writer_add(struct writer *writer, const struct event *event);
/* Sets `error` if the file is full or cannot be written. After that the writer does nothing. */
void writer_flush(struct writer *writer, GError **error);

/* Copies what has been flushed, as a run that is interrupted if it has not ended. False and errno
 * on failure. */
bool writer_copy(const struct writer *writer, FILE *destination);

#endif
