#include "trace/codec.h"

#include <stdbool.h>

static const struct shape {
  int field_count;
  bool has_text;
} shapes[EVENT_TYPE_COUNT] = {
    [EVENT_START] = {2, true},  [EVENT_FILE] = {1, true},   [EVENT_SITE] = {3, true},
    [EVENT_FRAME] = {3, false}, [EVENT_ORIGIN] = {3, true}, [EVENT_PHASE] = {2, false},
    [EVENT_WAIT] = {1, false},  [EVENT_WAKE] = {1, false},  [EVENT_SCHEDULE] = {6, false},
    [EVENT_READY] = {3, false}, [EVENT_DROP] = {3, false},  [EVENT_BEGIN] = {2, false},
    [EVENT_CLAIM] = {2, false}, [EVENT_END] = {1, false},   [EVENT_LINE] = {1, false},
    [EVENT_OUTPUT] = {3, true}, [EVENT_NOTE] = {3, true},   [EVENT_EXIT] = {3, false},
    [EVENT_DOUBT] = {1, false}, [EVENT_POOL] = {1, false},
};

static uint8_t *put_number(uint8_t *out, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *out++ = (uint8_t)(number | 0x80);
  *out++ = (uint8_t)number;
  return out;
}

size_t codec_encode_head(const struct event *event, uint8_t head[CODEC_MAX_HEAD]) {
  const struct shape *shape = &shapes[event->type];
  head[0] = (uint8_t)event->type;
  uint8_t *out = put_number(head + 1, event->elapsed_us);
  for (int i = 0; i < shape->field_count; i++)
    out = put_number(out, event->fields[i]);
  if (shape->has_text)
    out = put_number(out, event->text_length);
  return (size_t)(out - head);
}

struct reader {
  const uint8_t *next, *end;
  bool ran_out, malformed;
};

static uint64_t take_number(struct reader *reader, uint64_t largest) {
  uint64_t number = 0;
  for (int shift = 0; shift < 56; shift += 7) {
    if (reader->next == reader->end) {
      reader->ran_out = true;
      return 0;
    }
    uint8_t byte = *reader->next++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (number > largest)
      break;
    if (byte < 0x80)
      return number;
  }
  reader->malformed = true;
  return 0;
}

ptrdiff_t codec_decode(const uint8_t *bytes, size_t length, struct event *event) {
  struct reader reader = {.next = bytes, .end = bytes + length};
  *event = (struct event){.type = (enum event_type)take_number(&reader, EVENT_TYPE_COUNT - 1)};
  const struct shape *shape = &shapes[event->type];
  event->elapsed_us = take_number(&reader, UINT64_MAX);
  for (int i = 0; i < shape->field_count; i++)
    event->fields[i] = (uint32_t)take_number(&reader, UINT32_MAX);
  if (shape->has_text)
    event->text_length = take_number(&reader, EVENT_MAX_TEXT);
  if (reader.malformed)
    return CODEC_MALFORMED;
  if (reader.ran_out || event->text_length > (size_t)(reader.end - reader.next))
    return CODEC_INCOMPLETE;
  event->text = (const char *)reader.next;
  return reader.next + event->text_length - bytes;
}
