#include "words/text.h"

#include <string.h>

enum { CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xFFFD, JOINER = 0x200D, TAB_WIDTH = 8 };

gunichar text_visible_character(gunichar character) {
  if (character >= ' ' && character < 0x7f)
    return character;
  if (character < ' ')
    return CONTROL_PICTURES + character;
  switch (g_unichar_type(character)) {
  case G_UNICODE_FORMAT: /* these reorder or hide text, but for the one that joins emoji */
    return character == JOINER ? character : REPLACEMENT;
  case G_UNICODE_CONTROL:
  case G_UNICODE_SURROGATE:
  case G_UNICODE_UNASSIGNED:
  case G_UNICODE_LINE_SEPARATOR:
  case G_UNICODE_PARAGRAPH_SEPARATOR:
    return REPLACEMENT;
  default:
    return character;
  }
}

static size_t colour_sequence_length(const char *text) {
  if (text[0] != '\033' || text[1] != '[')
    return 0;
  size_t length = 2 + strspn(text + 2, "0123456789;:");
  return text[length] == 'm' ? length + 1 : 0;
}

char *text_printable(const char *bytes, gssize length) {
  g_autofree char *valid = g_utf8_make_valid(bytes, length);
  GString *text = g_string_new(NULL);
  int column = 0;
  for (const char *at = valid; *at;) {
    int plain = 0;
    while (at[plain] >= ' ' && at[plain] <= '~')
      plain++;
    g_string_append_len(text, at, plain);
    column += plain;
    size_t skipped = plain                            ? (size_t)plain
                     : at[0] == '\r' && at[1] == '\n' ? 1
                                                      : colour_sequence_length(at);
    if (skipped > 0) {
      at += skipped;
      continue;
    }
    if (*at == '\n') {
      g_string_append_c(text, '\n');
      column = 0;
    } else if (*at == '\t') {
      do
        g_string_append_c(text, ' ');
      while (++column % TAB_WIDTH != 0);
    } else {
      gunichar character = text_visible_character(g_utf8_get_char(at));
      g_string_append_unichar(text, character);
      column += text_character_width(character);
    }
    at = g_utf8_next_char(at);
  }
  return g_string_free(text, false);
}

char *text_on_one_line(const char *text) {
  return g_strdelimit(text_printable(text, -1), "\n", ' ');
}

char *text_cut(const char *text, glong longest) {
  if (g_utf8_strlen(text, -1) <= longest)
    return g_strdup(text);
  g_autofree char *start = g_utf8_substring(text, 0, longest - 1);
  return g_strconcat(start, "…", NULL);
}

int text_character_width(gunichar character) {
  if (character < 0x300)
    return 1;
  return g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
}

static int width_at(const char *at) {
  return text_character_width(text_visible_character(g_utf8_get_char(at)));
}

int text_width(const char *text) {
  int width = 0;
  for (; *text; text = g_utf8_next_char(text))
    width += width_at(text);
  return width;
}

void text_append_padded(GString *out, const char *text, int width) {
  g_string_append_printf(out, "%s%*s", text, MAX(width - text_width(text), 0), "");
}

GPtrArray *text_wrap(const char *text, int width) {
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  while (*text) {
    const char *end = text;
    const char *space = NULL;
    for (int used = 0; *end && *end != '\n'; end = g_utf8_next_char(end)) {
      if (*end == ' ' && end > text)
        space = end;
      used += width_at(end);
      if (used > width && end > text) {
        end = space ? space : end;
        break;
      }
    }
    g_ptr_array_add(lines, g_strndup(text, (gsize)(end - text)));
    text = end + (*end == ' ' || *end == '\n');
  }
  return lines;
}

static bool is_function(const char *preview) {
  return preview[0] == '[' &&
         (g_str_has_prefix(preview, "[Function") || g_str_has_prefix(preview, "[class ") ||
          g_str_has_prefix(preview, "[Async") || g_str_has_prefix(preview, "[Generator"));
}

bool text_is_code(const char *preview) {
  const char *first = g_str_has_prefix(preview, "{ ") ? strstr(preview, ": ") : NULL;
  return is_function(first ? first + strlen(": ") : preview) ||
         g_str_has_prefix(preview, "Module {");
}

struct duration_text text_duration(int64_t us) {
  struct duration_text duration;
  double ms = (double)MAX(us, 0) / 1000;
  if (ms >= 10000)
    g_snprintf(duration.text, sizeof duration.text, "%.1f s", ms / 1000);
  else
    g_snprintf(duration.text, sizeof duration.text, "%.*f ms", ms < 9.95, ms);
  return duration;
}
