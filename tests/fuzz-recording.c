/* A libFuzzer target for all that reads a recording. The input is tried both as a file and as the
 * events inside one, since random bytes never pass a checksum. `make fuzz` runs it. */
#include "export/export.h"
#include "model/navigate.h"
#include "trace/codec.h"
#include "trace/recording.h"

enum { MOST_MOMENTS_DRAWN = 12 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void read_as_file(const uint8_t *bytes, size_t length, GByteArray *events) {
  static uint8_t block[RECORDING_MAX_BLOCK];
  FILE *file = fmemopen((void *)bytes, length, "rb");
  if (!file)
    return;
  if (recording_read_header(file, NULL))
    for (ptrdiff_t count; (count = recording_read_block(file, block, NULL)) > 0;)
      g_byte_array_append(events, block, (guint)count);
  fclose(file);
}

static void show(const struct model *model, bool internals) {
  struct export_options options = {.internals = internals, .queues = true};
  g_autoptr(GString) out = g_string_new(NULL);
  struct step_cursor cursor = {0};
  for (struct exported_step step; export_next_step(&cursor, model, internals, &step);) {
    text_write_step(out, &step, &options);
    json_write_step(out, &step, &options);
  }
  text_write_end(out, model, &cursor);
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  handout_write(&(struct document){out, sources}, model, &options);

  uint32_t last = model_last_moment(model);
  for (uint32_t at = last % 7; at <= last; at += last / MOST_MOMENTS_DRAWN + 1) {
    struct lens lens = {model, at, internals};
    struct view view = {
        .level = at % LEVEL_COUNT, .overlay = at % 4, .remaining = 0.5, .can_run_again = true};
    view.moved_from = navigate_back(lens, at % (STRIDE_TURN + 1), true);
    navigate_forward(lens, at % (STRIDE_TURN + 1), true);
    g_free(view_draw(lens, &view, 60, 20));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  g_autoptr(GByteArray) events = g_byte_array_sized_new(1);
  if (recording_has_signature((const char *)bytes, length))
    read_as_file(bytes, length, events);
  else
    g_byte_array_append(events, bytes, (guint)length);

  struct model *model = model_new();
  struct event event;
  ptrdiff_t size;
  for (size_t done = 0;
       (size = codec_decode(events->data + done, events->len - done, &event)) > 0 &&
       model_apply(model, &event);)
    done += (size_t)size;
  model_apply(model, &(struct event){.type = EVENT_EXIT, .exit = {.cut = CUT_TRUNCATED}});
  show(model, length % 2);
  model_free(model);
  return 0;
}
