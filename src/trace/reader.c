#include "trace/reader.h"

#include "trace/codec.h"
#include "trace/recording.h"
#include "trace/version1.h"

typedef ptrdiff_t decoder(const uint8_t *bytes, size_t length, struct event *events, int *count);

struct reader {
  decoder *decode;
  GByteArray *bytes;
  size_t decoded; /* of those */
  struct event events[VERSION1_MOST_EVENTS];
  int event_count, events_taken;
  bool is_lost;
};

static ptrdiff_t decode_current(const uint8_t *bytes, size_t length, struct event *events,
                                int *count) {
  *count = 1;
  return codec_decode(bytes, length, events);
}

struct reader *reader_new(uint32_t version) {
  static decoder *const decoders[RECORDING_VERSION + 1] = {
      [1] = version1_decode, [RECORDING_VERSION] = decode_current};
  struct reader *reader = g_new(struct reader, 1);
  *reader = (struct reader){.decode = decoders[version], .bytes = g_byte_array_sized_new(1)};
  return reader;
}

void reader_free(struct reader *reader) {
  g_byte_array_unref(reader->bytes);
  g_free(reader);
}

void reader_feed(struct reader *reader, const uint8_t *bytes, size_t length) {
  g_byte_array_remove_range(reader->bytes, 0, (guint)reader->decoded);
  reader->decoded = 0;
  g_byte_array_append(reader->bytes, bytes, (guint)length);
}

const struct event *reader_next(struct reader *reader) {
  if (reader->events_taken == reader->event_count) {
    int count;
    ptrdiff_t size = reader->decode(reader->bytes->data + reader->decoded,
                                    reader->bytes->len - reader->decoded, reader->events, &count);
    reader->is_lost = size == CODEC_MALFORMED;
    if (size <= 0)
      return NULL;
    reader->decoded += (size_t)size;
    reader->event_count = count;
    reader->events_taken = 0;
  }
  return &reader->events[reader->events_taken++];
}

bool reader_is_lost(const struct reader *reader) {
  return reader->is_lost;
}
