#include "model/texts.h"

#include <string.h>

static void free_source(gpointer source) {
  source_free(source);
}

void texts_init(struct texts *texts) {
  *texts = (struct texts){.names = g_string_chunk_new(4096),
                          .sources = g_ptr_array_new_with_free_func(free_source),
                          .latest_by_path = g_hash_table_new(g_str_hash, g_str_equal)};
}

void texts_clear(struct texts *texts) {
  g_hash_table_unref(texts->latest_by_path);
  g_ptr_array_unref(texts->sources);
  g_string_chunk_free(texts->names);
}

struct parts texts_parts_of(const struct event *event) {
  return (struct parts){event->text ? event->text : "", event->text_length};
}

const char *texts_take_part(struct texts *texts, struct parts *parts) {
  size_t length = strnlen(parts->next, parts->length);
  g_autofree char *valid = g_utf8_make_valid(parts->next, (gssize)length);
  length += length < parts->length;
  *parts = (struct parts){parts->next + length, parts->length - length};
  return g_string_chunk_insert_const(texts->names, valid);
}

const struct source *texts_take_source(struct texts *texts, const struct event *file) {
  struct parts parts = texts_parts_of(file);
  const char *path = texts_take_part(texts, &parts);
  const struct source *known = g_hash_table_lookup(texts->latest_by_path, path);
  struct source *source = source_new(path, parts.next, parts.length);
  source->generated = (uint8_t)MIN(file->file.generated, GENERATED_COUNT - 1);
  /* No text: the probe could not read a script, such as that of -e, which loopscope has sent. */
  if (known && (source->length == 0 || strcmp(known->text, source->text) == 0)) {
    ((struct source *)known)->generated = MAX(known->generated, source->generated);
    source_free(source);
    return known;
  }
  g_ptr_array_add(texts->sources, source);
  g_hash_table_insert(texts->latest_by_path, (char *)path, source);
  return source;
}
