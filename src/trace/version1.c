#include "trace/version1.h"

#include "trace/codec.h"

/* Flags of `start` that have become a field and an event. */
enum { OLD_START_ENGINE = 4, OLD_START_SERIAL_POOL = 8 };

#define FIELDS(count) (count * SHAPE_FIELD)

/* An event's type fixed its shape. */
static const uint8_t shapes[] = {
    [EVENT_START] = FIELDS(2) | SHAPE_HAS_TEXT,
    [EVENT_FILE] = FIELDS(1) | SHAPE_HAS_TEXT,
    [EVENT_SITE] = FIELDS(3) | SHAPE_HAS_TEXT,
    [EVENT_FRAME] = FIELDS(3),
    [EVENT_ORIGIN] = FIELDS(3) | SHAPE_HAS_TEXT,
    [EVENT_PHASE] = FIELDS(2),
    [EVENT_WAIT] = FIELDS(1),
    [EVENT_WAKE] = FIELDS(1),
    [EVENT_SCHEDULE] = FIELDS(6),
    [EVENT_READY] = FIELDS(3),
    [EVENT_DROP] = FIELDS(3),
    [EVENT_BEGIN] = FIELDS(2),
    [EVENT_CLAIM] = FIELDS(2),
    [EVENT_END] = FIELDS(1),
    [EVENT_LINE] = FIELDS(1),
    [EVENT_OUTPUT] = FIELDS(3) | SHAPE_HAS_TEXT,
    [EVENT_NOTE] = FIELDS(3) | SHAPE_HAS_TEXT,
    [EVENT_EXIT] = FIELDS(3),
};

/* Returns the number of events. */
static int upgrade_start(struct event events[VERSION1_MOST_EVENTS]) {
  uint32_t flags = events[0].start.flags;
  events[0].start.flags = flags & (START_TIMERS_LAST | START_NUDGED);
  events[0].start.runtime = flags & OLD_START_ENGINE ? RUNTIME_ENGINE : RUNTIME_NODE;
  events[1] = (struct event){.type = EVENT_POOL, .pool = {.threads = 1}};
  return flags & OLD_START_SERIAL_POOL ? 2 : 1;
}

ptrdiff_t version1_decode(const uint8_t *bytes, size_t length,
                          struct event events[VERSION1_MOST_EVENTS], int *count) {
  if (length == 0)
    return CODEC_INCOMPLETE;
  if (*bytes >= sizeof shapes)
    return CODEC_MALFORMED;
  ptrdiff_t size = codec_decode_as(shapes[*bytes], bytes, length, events);
  *count = events->type == EVENT_START ? upgrade_start(events) : 1;
  return size;
}
