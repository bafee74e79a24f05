/* A libFuzzer target for all that reads a recording. The input is a file or, since random bytes
 * never pass a checksum, a byte for the version and then bare events. `make fuzz` runs it. */
#include "export/export.h"
#include "export/report.h"
#include "model/loops.h"
#include "model/model.h"
#include "model/navigate.h"
#include "model/queues.h"
#include "model/strand.h"
#include "trace/reader.h"
#include "trace/recording.h"
#include "words/alive.h"
#include "words/answers.h"
#include "words/promise_list.h"
#include "words/variable_list.h"

enum { MOST_MOMENTS_DRAWN = 12 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Returns the version, or 0. */
static uint32_t read_as_file(const uint8_t *bytes, size_t length, GByteArray *events) {
  static uint8_t block[RECORDING_MAX_BLOCK];
  FILE *file = fmemopen((void *)bytes, length, "rb");
  if (!file)
    return 0;
  uint32_t version = recording_read_header(file, NULL);
  for (ptrdiff_t count; version && (count = recording_read_block(file, block, NULL)) > 0;)
    g_byte_array_append(events, block, (guint)count);
  fclose(file);
  return version;
}

static uint32_t read_as_events(const uint8_t *bytes, size_t length, GByteArray *events) {
  if (length == 0 || *bytes > RECORDING_VERSION)
    return 0;
  g_byte_array_append(events, bytes + 1, (guint)length - 1);
  return *bytes;
}

static void show(const struct loop *loop, bool internals) {
  struct export_options options = {.internals = internals, .queues = true, .values = true};
  g_autoptr(GString) out = g_string_new(NULL);
  g_auto(step_cursor_t)
      cursor = {.loop = loop, .has_siblings = loop == loops_first(loop), .internals = internals};
  for (struct exported_step step; steps_next(&cursor, &step);) {
    text_write_step(out, &step, &options);
    json_write_step(out, &step, &options);
  }
  text_write_end(out, &cursor);
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  handout_write(&(struct document){out, sources}, loop, &options);

  uint32_t last = loop_last_moment(loop);
  for (uint32_t at = last % 7; at <= last; at += last / MOST_MOMENTS_DRAWN + 1) {
    struct lens lens = {.loop = loop, .at = at, .internals = internals, .level = at % LEVEL_COUNT};
    struct view view = {.remaining = 0.5};
    view.moved_from = navigate_back(lens, at % (STRIDE_TURN + 1));
    navigate_forward(lens, at % (STRIDE_TURN + 1));
    g_free(view_draw(lens, &view, 60, 20));
    g_free((at % 2 ? answer_why : alive_answer)(lens));
    g_free(variable_list_text(lens, variable_list_choose(lens, 0, 1)));
    g_free(promise_list_text(lens));
  }
  g_autoptr(GArray) findings = findings_of(loop, LISTING_UNLIMITED);
  report_write_text(out, loop, findings);
  report_write_json(out, findings);
  uint32_t root = state_step_id(loop->users_steps, loop->users_steps->len / 2);
  struct strand *strand = root ? strand_new(loop, root) : NULL;
  struct lens narrowed = {.loop = loop, .at = loop_last_moment(loop), .strand = strand};
  navigate_back(narrowed, STRIDE_BEAT);
  g_free(view_draw(narrowed, &(struct view){.is_enlarged = true, .focus = PANEL_TIMELINE}, 60, 20));
  g_clear_pointer(&strand, strand_free);
  for (struct beat_cursor beats = {0}; beats_write_next(out, &beats, loop, &options);)
    continue;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  g_autoptr(GByteArray) events = g_byte_array_sized_new(1);
  bool is_file = recording_has_signature((const char *)bytes, length);
  uint32_t version = (is_file ? read_as_file : read_as_events)(bytes, length, events);
  if (version == 0)
    return 0;

  struct model *model = model_new();
  struct reader *reader = reader_new(version);
  reader_feed(reader, events->data, events->len);
  for (const struct event *event; (event = reader_next(reader)) && model_apply(model, event);)
    continue;
  model_apply(model, &(struct event){.type = EVENT_EXIT, .exit = {.cut = CUT_TRUNCATED}});
  for (uint32_t number = 0; model_loop(model, number); number++)
    show(model_loop(model, number), length % 2);
  reader_free(reader);
  model_free(model);
  return 0;
}
