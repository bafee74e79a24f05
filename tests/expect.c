#include "expect.h"

#include "words/text.h"

#include <string.h>

void check_screen(struct viewer *viewer, const char *pattern, bool is_expected) {
  g_autofree char *text = driver_text(viewer);
  if (g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0) != is_expected)
    g_error("the screen %s /%s/:\n%s", is_expected ? "lacks" : "has", pattern, text);
}

void expect(struct viewer *viewer, const char *keys, const char *pattern) {
  driver_press(viewer, keys);
  check_screen(viewer, pattern, true);
}

void press_until(struct viewer *viewer, const char *key, const char *words) {
  for (bool is_found = false; !is_found;) {
    g_assert_false(cursor_is_at_end(&viewer->cursor));
    driver_press(viewer, key);
    g_autofree char *text = driver_text(viewer);
    is_found = strstr(text, words) != NULL;
  }
}

void click_on(struct viewer *viewer, const char *below, const char *words) {
  g_autofree char *text = driver_text(viewer);
  const char *found = strstr(strstr(text, below), words);
  g_assert_nonnull(found);
  g_autofree char *before = g_strndup(text, (gsize)(found - text));
  g_auto(GStrv) rows = g_strsplit(before, "\n", -1);
  struct key key = {.name = "Click", .y = (int)g_strv_length(rows) - 1};
  key.x = text_width(rows[key.y]);
  control_key(viewer, &key);
}
