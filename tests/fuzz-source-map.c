/* libFuzzer's entry for source maps. The input is a generated script, a NUL, and its map. */
#include "source/mapped.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void use(const struct mapped *mapped) {
  const struct source *generated = mapped->generated;
  mapped_is_consistent(mapped, false);
  for (uint32_t offset = 0; offset < generated->length; offset += 1 + generated->length / 64) {
    if ((generated->text[offset] & 0xc0) == 0x80)
      continue;
    mapped_find(mapped, source_line_at(generated, offset), source_column_at(generated, offset));
    g_free(mapped_function_name(mapped, offset, offset % 2 ? "a" : ""));
    g_free(mapped_variable_name(mapped, offset, "a"));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  size_t script = strnlen((const char *)bytes, length);
  struct source *generated = source_new("", (const char *)bytes, script);
  g_free(source_map_url(generated->text, generated->length));
  struct source_map *map =
      script < length ? source_map_parse((const char *)bytes + script + 1, length - script - 1)
                      : NULL;
  g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
  for (guint i = 0; map && i < map->originals->len; i++) {
    const GString *text = g_array_index(map->originals, struct original, i).text;
    g_ptr_array_add(sources, source_new("", text ? text->str : "", text ? text->len : 0));
  }
  if (map)
    use(&(struct mapped){generated, length % 3, map, sources});
  g_clear_pointer(&map, source_map_free);
  source_free(generated);
  return 0;
}
