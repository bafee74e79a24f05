/* The encoding of events. Each states its own shape, so that it can be read, passed over and
 * written again by a loopscope that does not know its type or all of its fields. */
#ifndef TRACE_CODEC_H
#define TRACE_CODEC_H

#include "trace/event.h"

enum { CODEC_MAX_HEAD = 80, CODEC_INCOMPLETE = 0, CODEC_MALFORMED = -1 };

/* A shape is a number of fields times SHAPE_FIELD, with either of the flags. */
enum { SHAPE_HAS_TEXT = 1, SHAPE_HAS_LOOP = 2, SHAPE_FIELD = 4 };

/* Encodes all but the bytes of the text, which the caller sends next. Returns the length. */
size_t codec_encode_head(const struct event *event, uint8_t head[CODEC_MAX_HEAD]);

/* Returns the bytes consumed, CODEC_INCOMPLETE or CODEC_MALFORMED. The text points into `bytes`. */
ptrdiff_t codec_decode(const uint8_t *bytes, size_t length, struct event *event);
/* The same for an event that does not state its shape. */
ptrdiff_t codec_decode_as(unsigned shape, const uint8_t *bytes, size_t length, struct event *event);

#endif
