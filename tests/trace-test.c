/* The encoding of events, in each format version. The bytes are those of docs/recordings.md. */
#include "trace/codec.h"
#include "trace/reader.h"
#include "trace/recording.h"

static void check_both_ways(const uint8_t *bytes, size_t length, struct event *event) {
  for (size_t part = 0; part < length; part++)
    g_assert_cmpint(codec_decode(bytes, part, event), ==, CODEC_INCOMPLETE);
  g_assert_cmpint(codec_decode(bytes, length, event), ==, length);
  uint8_t head[CODEC_MAX_HEAD];
  size_t head_length = codec_encode_head(event, head);
  g_assert_cmpmem(head, head_length, bytes, length - event->text_length);
}

static void an_event_states_its_shape(void) {
  /* Output in loop 3 after 300 µs: descriptor 1, frame 2, "hi". Its last field, 0, is left out. */
  const uint8_t bytes[] = {15, 2 * 4 + 2 + 1, 3, 0xAC, 0x02, 1, 2, 2, 'h', 'i'};
  struct event event;
  check_both_ways(bytes, sizeof bytes, &event);
  g_assert_cmpuint(event.type, ==, EVENT_OUTPUT);
  g_assert_cmpuint(event.loop, ==, 3);
  g_assert_cmpuint(event.elapsed_us, ==, 300);
  g_assert_cmpuint(event.output.frame, ==, 2);
  g_assert_cmpuint(event.output.is_background, ==, false);
  g_assert_cmpmem(event.text, event.text_length, "hi", 2);
}

static void unknown_types_and_fields_are_kept(void) {
  const uint8_t unknown_type[] = {0xE8, 0x07, 1 * 4 + 1, 9, 7, 1, 'x'};
  const uint8_t longer_end[] = {13, 10 * 4, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 5};
  struct event event;
  check_both_ways(unknown_type, sizeof unknown_type, &event);
  g_assert_cmpuint(event.type, ==, 1000);
  check_both_ways(longer_end, sizeof longer_end, &event);
  g_assert_cmpuint(event.end.reason, ==, END_THREW);
}

static void the_largest_head_fits(void) {
  struct event event = {.type = UINT32_MAX,
                        .loop = UINT32_MAX,
                        .elapsed_us = UINT64_MAX,
                        .text_length = EVENT_MAX_TEXT};
  memset(event.fields, 0xff, sizeof event.fields);
  uint8_t head[2 * CODEC_MAX_HEAD];
  g_assert_cmpuint(codec_encode_head(&event, head), <=, CODEC_MAX_HEAD);
}

static bool loses_reader(uint32_t version, const uint8_t *bytes, size_t length) {
  struct reader *reader = reader_new(version);
  reader_feed(reader, bytes, length);
  bool is_lost = !reader_next(reader) && reader_is_lost(reader);
  reader_free(reader);
  return is_lost;
}

static void what_is_no_event_is_refused(void) {
  g_assert_true(loses_reader(2, (const uint8_t[]){13, 11 * 4}, 2));
  g_assert_true(loses_reader(2, (const uint8_t[]){13, 4, 0, 0xff, 0xff, 0xff, 0xff, 0x10}, 8));
  g_assert_true(loses_reader(1, (const uint8_t[]){18, 0, 1}, 3));
  g_assert_false(loses_reader(1, (const uint8_t[]){13, 0}, 2));
}

static void version_1_yields_todays_events(void) {
  /* A start with all four flags (timers last, nudged, the engine, a pool of one), and an end. */
  const uint8_t bytes[] = {0, 5, 15, 46, 1, 'C', 13, 7, 2};
  g_autoptr(GArray) events = g_array_new(false, false, sizeof(struct event));
  struct reader *reader = reader_new(1);
  for (size_t i = 0; i < sizeof bytes; i++) {
    reader_feed(reader, &bytes[i], 1);
    for (const struct event *event; (event = reader_next(reader)) != NULL;)
      g_array_append_vals(events, event, 1);
  }
  reader_free(reader);
  g_assert_cmpuint(events->len, ==, 3);
  const struct event *got = &g_array_index(events, struct event, 0);
  g_assert_cmpuint(got[0].start.flags, ==, START_TIMERS_LAST | START_NUDGED);
  g_assert_cmpuint(got[0].start.runtime, ==, RUNTIME_ENGINE);
  g_assert_cmpuint(got[0].start.libuv_version, ==, 46);
  g_assert_cmpuint(got[1].type, ==, EVENT_POOL);
  g_assert_cmpuint(got[1].pool.threads, ==, 1);
  g_assert_cmpuint(got[2].end.reason, ==, END_EXITED);
  g_assert_cmpuint(got[0].elapsed_us + got[1].elapsed_us + got[2].elapsed_us, ==, 12);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/codec/shape", an_event_states_its_shape);
  g_test_add_func("/codec/unknown", unknown_types_and_fields_are_kept);
  g_test_add_func("/codec/largest-head", the_largest_head_fits);
  g_test_add_func("/reader/no-event", what_is_no_event_is_refused);
  g_test_add_func("/reader/version-1", version_1_yields_todays_events);
  return g_test_run();
}
