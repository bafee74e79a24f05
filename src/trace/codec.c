#include "trace/codec.h"

#include <stdbool.h>

enum { LARGEST_SHAPE = (EVENT_MAX_FIELDS + 1) * SHAPE_FIELD - 1 };

static uint8_t *put_number(uint8_t *out, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *out++ = (uint8_t)(number | 0x80);
  *out++ = (uint8_t)number;
  return out;
}

size_t codec_encode_head(const struct event *event, uint8_t head[CODEC_MAX_HEAD]) {
  unsigned field_count = EVENT_MAX_FIELDS;
  while (field_count > 0 && event->fields[field_count - 1] == 0)
    field_count--;
  unsigned shape = field_count * SHAPE_FIELD | (event->loop != FIRST_LOOP ? SHAPE_HAS_LOOP : 0) |
                   (event->text_length > 0 ? SHAPE_HAS_TEXT : 0);
  uint8_t *out = put_number(put_number(head, event->type), shape);
  if (shape & SHAPE_HAS_LOOP)
    out = put_number(out, event->loop);
  out = put_number(out, event->elapsed_us);
  for (unsigned i = 0; i < field_count; i++)
    out = put_number(out, event->fields[i]);
  if (shape & SHAPE_HAS_TEXT)
    out = put_number(out, event->text_length);
  return (size_t)(out - head);
}

struct scanner {
  const uint8_t *start, *next, *end;
  bool ran_out, malformed;
};

static inline uint64_t take_number(struct scanner *scanner, uint64_t largest) {
  uint64_t number = 0;
  for (int shift = 0; shift < 56; shift += 7) {
    if (scanner->next == scanner->end) {
      scanner->ran_out = true;
      return 0;
    }
    uint8_t byte = *scanner->next++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (number > largest)
      break;
    if (byte < 0x80)
      return number;
  }
  scanner->malformed = true;
  return 0;
}

static struct scanner take_type(const uint8_t *bytes, size_t length, struct event *event) {
  struct scanner scanner = {.start = bytes, .next = bytes, .end = bytes + length};
  *event = (struct event){.type = (uint32_t)take_number(&scanner, UINT32_MAX)};
  return scanner;
}

static inline ptrdiff_t take_rest(struct scanner *scanner, unsigned shape, struct event *event) {
  if (shape & SHAPE_HAS_LOOP)
    event->loop = (uint32_t)take_number(scanner, UINT32_MAX);
  event->elapsed_us = take_number(scanner, UINT64_MAX);
  for (unsigned i = 0; i < shape / SHAPE_FIELD; i++)
    event->fields[i] = (uint32_t)take_number(scanner, UINT32_MAX);
  if (shape & SHAPE_HAS_TEXT)
    event->text_length = take_number(scanner, EVENT_MAX_TEXT);
  if (scanner->malformed)
    return CODEC_MALFORMED;
  if (scanner->ran_out || event->text_length > (size_t)(scanner->end - scanner->next))
    return CODEC_INCOMPLETE;
  event->text = (const char *)scanner->next;
  return scanner->next + event->text_length - scanner->start;
}

ptrdiff_t codec_decode(const uint8_t *bytes, size_t length, struct event *event) {
  struct scanner scanner = take_type(bytes, length, event);
  return take_rest(&scanner, (unsigned)take_number(&scanner, LARGEST_SHAPE), event);
}

ptrdiff_t codec_decode_as(unsigned shape, const uint8_t *bytes, size_t length,
                          struct event *event) {
  struct scanner scanner = take_type(bytes, length, event);
  return take_rest(&scanner, shape, event);
}
