#include "trace/recording.h"

#include "base/failure.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

static const char signature[] = "\x89LOOPSCOPE\r\n";
enum { SIGNATURE_LENGTH = sizeof signature - 1, SIGNATURE_STEM = 4 };

/* Little-endian. The length has a check of its own, or damage to it would pass for a cut. */
struct block_header {
  uint32_t length, inverted_length, checksum;
};

bool recording_has_signature(const char *bytes, size_t length) {
  return length > 0 && memcmp(bytes, signature, MIN(length, SIGNATURE_STEM)) == 0;
}

bool recording_write_header(FILE *file) {
  uint32_t version = GUINT32_TO_LE(RECORDING_VERSION);
  return fwrite(signature, SIGNATURE_LENGTH, 1, file) && fwrite(&version, sizeof version, 1, file);
}

bool recording_write_blocks(FILE *file, const uint8_t *bytes, size_t length) {
  for (size_t start = 0; start < length; start += RECORDING_MAX_BLOCK) {
    uint32_t count = (uint32_t)MIN(length - start, RECORDING_MAX_BLOCK);
    struct block_header header = {
        .length = GUINT32_TO_LE(count),
        .inverted_length = GUINT32_TO_LE(~count),
        .checksum = GUINT32_TO_LE(crc32(0, bytes + start, count)),
    };
    if (!fwrite(&header, sizeof header, 1, file) || !fwrite(bytes + start, count, 1, file))
      return false;
  }
  return fflush(file) == 0;
}

uint32_t recording_read_header(FILE *file, GError **error) {
  char found[SIGNATURE_LENGTH];
  uint32_t version;
  if (!fread(found, sizeof found, 1, file) || !fread(&version, sizeof version, 1, file))
    return fail(error, "the recording is cut short before its first event");
  version = GUINT32_FROM_LE(version);
  if (memcmp(found, signature, sizeof found) != 0 || version == 0)
    return fail(error, "the recording is damaged: its header is wrong (was it copied as text?)");
  if (version > RECORDING_VERSION)
    return fail(error,
                "the recording has format version %u, and this loopscope reads up to version %d: "
                "open it with a newer loopscope",
                version, RECORDING_VERSION);
  return version;
}

ptrdiff_t recording_read_block(FILE *file, uint8_t bytes[RECORDING_MAX_BLOCK], GError **error) {
  long offset = ftell(file);
  struct block_header header;
  size_t count = 0;
  if (fread(&header, sizeof header, 1, file)) {
    uint32_t length = GUINT32_FROM_LE(header.length);
    bool intact = header.length == ~header.inverted_length && length - 1 < RECORDING_MAX_BLOCK;
    count = intact ? fread(bytes, 1, length, file) : 0;
    if (!intact ||
        (count == length && crc32(0, bytes, length) != GUINT32_FROM_LE(header.checksum))) {
      fail(error, "the recording is damaged: the block at byte %ld fails its checksum", offset);
      return -1;
    }
  }
  if (ferror(file)) {
    fail(error, "cannot read the recording: %s", g_strerror(errno));
    return -1;
  }
  return (ptrdiff_t)count;
}
