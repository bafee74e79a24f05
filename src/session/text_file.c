#include "session/text_file.h"

#include "base/failure.h"
#include "session/bounds.h"
#include "trace/recording.h"

#include <errno.h>
#include <string.h>

static bool check_text(const GString *text, const char *name, GError **error) {
  if (recording_has_signature(text->str, text->len))
    return fail(error, "%s is a recording; give the name of its file", name);
  if (text->len > LIMIT_SOURCE_BYTES)
    return fail(error, "%s is larger than %d MiB, the limit for a source", name,
                LIMIT_SOURCE_BYTES >> 20);
  if (g_str_has_prefix(text->str, "\xFF\xFE") || g_str_has_prefix(text->str, "\xFE\xFF"))
    return fail(error, "%s is saved as UTF-16: save it as UTF-8", name);
  if (memchr(text->str, '\0', MIN(text->len, 64)))
    return fail(error, "%s is neither JavaScript in UTF-8, a recording, nor a program", name);
  return true;
}

GString *text_file_read_stream(FILE *file, const char *name, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  char block[BUFSIZ];
  while (text->len <= LIMIT_SOURCE_BYTES && !feof(file) && !ferror(file))
    g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, file));
  bool is_good = ferror(file) ? fail(error, "cannot read %s: %s", name, g_strerror(errno))
                              : check_text(text, name, error);
  return is_good ? g_steal_pointer(&text) : NULL;
}

GString *text_file_read(const char *path, GError **error) {
  FILE *file = fopen(path, "rbe");
  if (!file) {
    fail(error, "cannot open %s: %s", path, g_strerror(errno));
    return NULL;
  }
  GString *text = text_file_read_stream(file, path, error);
  fclose(file);
  return text;
}
