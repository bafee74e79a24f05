/* Turns bytes of any format version, as they arrive, into today's events. */
#ifndef TRACE_READER_H
#define TRACE_READER_H

#include "trace/event.h"

struct reader;

/* `version` is from 1 to RECORDING_VERSION. */
struct reader *reader_new(uint32_t version);
void reader_free(struct reader *reader);

void reader_feed(struct reader *reader, const uint8_t *bytes, size_t length);

/* Valid until the next call of the reader. NULL if more bytes are needed, or if these are no event.
 */
const struct event *reader_next(struct reader *reader);
bool reader_is_lost(const struct reader *reader);

#endif
