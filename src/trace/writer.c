#include "trace/writer.h"

#include "base/failure.h"
#include "trace/codec.h"
#include "trace/recording.h"

#include <errno.h>
#include <unistd.h>

struct writer {
  FILE *file;
  unsigned limit_gib;
  GByteArray *pending;
  uint64_t flushed_bytes;
  bool has_ended, has_stopped;
};

struct writer *writer_new(FILE *file, unsigned limit_gib) {
  struct writer *writer = g_new(struct writer, 1);
  *writer = (struct writer){.file = file, .limit_gib = limit_gib, .pending = g_byte_array_new()};
  return writer;
}

void writer_free(struct writer *writer) {
  g_byte_array_unref(writer->pending);
  g_free(writer);
}

void writer_add(struct writer *writer, const struct event *event) {
  if (writer->has_stopped)
    return;
  uint8_t head[CODEC_MAX_HEAD];
  g_byte_array_append(writer->pending, head, (guint)codec_encode_head(event, head));
  if (event->text_length > 0)
    g_byte_array_append(writer->pending, (const guint8 *)event->text, (guint)event->text_length);
  writer->has_ended = writer->has_ended || event_ends_run(event);
}

static bool write_cut(FILE *file, enum cut_reason reason) {
  uint8_t head[CODEC_MAX_HEAD];
  struct event exit = {.type = EVENT_EXIT, .exit = {.cut = reason}};
  return recording_write_blocks(file, head, codec_encode_head(&exit, head));
}

static bool start_file(FILE *file) {
  /* A pipe or a device cannot be truncated, and need not be. */
  return (ftruncate(fileno(file), 0) == 0 || errno == EINVAL) && recording_write_header(file);
}

void writer_flush(struct writer *writer, GError **error) {
  GByteArray *pending = writer->pending;
  if (pending->len == 0)
    return;
  bool is_written = (writer->flushed_bytes > 0 || start_file(writer->file)) &&
                    recording_write_blocks(writer->file, pending->data, pending->len);
  writer->flushed_bytes += pending->len;
  bool is_full = writer->flushed_bytes > (uint64_t)writer->limit_gib << 30 && !writer->has_ended;
  if (!is_written)
    fail(error, "cannot write the recording: %s", g_strerror(errno));
  else if (is_full && write_cut(writer->file, CUT_SIZE))
    fail(error, "the recording stops at its limit of %u GiB", writer->limit_gib);
  writer->has_stopped = !is_written || is_full;
  g_byte_array_set_size(pending, 0);
}

bool writer_copy(const struct writer *writer, FILE *destination) {
  errno = ENODATA;
  if (writer->has_stopped || writer->flushed_bytes == 0)
    return false;
  char block[BUFSIZ];
  ssize_t length;
  for (off_t at = 0; (length = pread(fileno(writer->file), block, sizeof block, at)) > 0;
       at += length)
    if (!fwrite(block, (size_t)length, 1, destination))
      return false;
  return length == 0 && (writer->has_ended || write_cut(destination, CUT_INTERRUPTED));
}
