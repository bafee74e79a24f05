/* The one encoding of events: a type byte, then LEB128 numbers, then the text if the type has one.
 */
#ifndef TRACE_CODEC_H
#define TRACE_CODEC_H

#include "trace/event.h"

enum { CODEC_MAX_HEAD = 64, CODEC_INCOMPLETE = 0, CODEC_MALFORMED = -1 };

/* Encodes all but the bytes of the text, which the caller sends next. Returns the length. */
size_t codec_encode_head(const struct event *event, uint8_t head[CODEC_MAX_HEAD]);

/* Returns the bytes consumed, CODEC_INCOMPLETE or CODEC_MALFORMED. The text points into `bytes`. */
ptrdiff_t codec_decode(const uint8_t *bytes, size_t length, struct event *event);

#endif
