#include "source/source.h"

#include "base/sorted.h"

#include <string.h>

#define BOM "\xEF\xBB\xBF"

/* JavaScript also ends a line at a lone CR and at U+2028 and U+2029. */
static uint32_t line_end_length(const struct source *source, const char *at) {
  if (at[0] == '\r')
    return at[1] == '\n' ? 2 : 1;
  if (at[0] == '\xE2' && at[1] == '\x80' && (at[2] == '\xA8' || at[2] == '\xA9') && !source->is_c)
    return 3;
  return at[0] == '\n';
}

struct source *source_new(const char *path, const char *bytes, size_t length) {
  size_t bom = length >= strlen(BOM) && memcmp(bytes, BOM, strlen(BOM)) == 0 ? strlen(BOM) : 0;
  struct source *source = g_new0(struct source, 1);
  source->path = g_utf8_make_valid(path, -1);
  source->name = g_path_get_basename(source->path);
  source->text = g_utf8_make_valid(bytes + bom, (gssize)(length - bom));
  source->length = (uint32_t)strlen(source->text);
  source->is_c = g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".h");
  source->is_ascii = g_str_is_ascii(source->text);
  source->tokens = g_new0(struct tokens, 1);
  source->line_starts = g_array_new(false, false, sizeof(uint32_t));

  uint32_t offset = 0;
  do {
    g_array_append_val(source->line_starts, offset);
    while (offset < source->length && !line_end_length(source, source->text + offset))
      offset++;
    offset += line_end_length(source, source->text + offset);
  } while (offset < source->length);
  return source;
}

void source_free(struct source *source) {
  g_free(source->path);
  g_free(source->name);
  g_free(source->text);
  g_array_unref(source->line_starts);
  g_clear_pointer(&source->tokens->code, g_array_unref);
  g_clear_pointer(&source->tokens->comments, g_array_unref);
  g_free(source->tokens);
  g_dataset_destroy(source);
  g_free(source);
}

uint32_t source_line_count(const struct source *source) {
  return source->line_starts->len;
}

const char *source_line(const struct source *source, uint32_t line, uint32_t *length) {
  uint32_t count = source_line_count(source);
  line = CLAMP(line, 1, count);
  uint32_t start = g_array_index(source->line_starts, uint32_t, line - 1);
  uint32_t end = line < count ? g_array_index(source->line_starts, uint32_t, line) : source->length;
  for (uint32_t size = MIN(3, end - start); size > 0; size--) {
    if (line_end_length(source, source->text + end - size) == size) {
      end -= size;
      break;
    }
  }
  *length = end - start;
  return source->text + start;
}

uint32_t source_offset(const struct source *source, uint32_t line, uint32_t column) {
  uint32_t length;
  const char *at = source_line(source, line, &length);
  const char *end = at + length;
  if (source->is_ascii) /* a bundle may be one line */
    return (uint32_t)(at - source->text) + MIN(MAX(column, 1) - 1, length);
  for (uint32_t units = 1; units < column && at < end; at = g_utf8_next_char(at)) {
    uint32_t bytes = (uint32_t)(g_utf8_next_char(at) - at);
    units += source->is_c ? bytes : 1 + (bytes == 4);
  }
  return (uint32_t)(at - source->text);
}

uint32_t source_line_at(const struct source *source, uint32_t offset) {
  return count_up_to(source->line_starts, 0, offset);
}

int32_t tokens_find(const GArray *tokens, uint32_t offset) {
  int32_t started = (int32_t)count_up_to(tokens, offsetof(struct token, offset), offset);
  const struct token *last = started ? &g_array_index(tokens, struct token, started - 1) : NULL;
  return last && offset < last->offset + last->length ? started - 1 : started;
}

uint32_t source_column_at(const struct source *source, uint32_t offset) {
  uint32_t start = g_array_index(source->line_starts, uint32_t, source_line_at(source, offset) - 1);
  if (source->is_ascii)
    return offset - start + 1;
  uint32_t column = 1;
  for (const char *at = source->text + start; at < source->text + offset; at = g_utf8_next_char(at))
    column += 1 + (g_utf8_next_char(at) - at == 4);
  return column;
}
