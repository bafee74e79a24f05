#include "export/markdown.h"

#include "words/text.h"

#include <string.h>

char *markdown_fence_for(const char *text, size_t shortest) {
  for (const char *run = text; (run = strchr(run, '`')) != NULL; run += strspn(run, "`"))
    shortest = MAX(shortest, strspn(run, "`") + 1);
  return g_strnfill(shortest, '`');
}

void markdown_code(GString *out, const char *raw) {
  g_autofree char *printable = text_on_one_line(raw);
  g_autoptr(GString) text = g_string_new(printable);
  /* In a table a bar ends the cell even inside a span. Renderers disagree about a backslash before
   * an escaped bar, so one there is set off by a zero-width space. */
  g_string_replace(text, "\\|", "\\\u200B|", 0);
  g_string_replace(text, "|", "\\|", 0);
  g_autofree char *fence = markdown_fence_for(text->str, 1);
  if (text->len == 0)
    return;
  /* A span with a space at both ends loses one from each, unless it has nothing else. */
  bool loses_spaces =
      text->str[0] == ' ' && text->str[text->len - 1] == ' ' && strspn(text->str, " ") < text->len;
  const char *padding = strlen(fence) > 1 || loses_spaces ? " " : "";
  g_string_append_printf(out, "%s%s%s%s%s", fence, padding, text->str, padding, fence);
}

/* Renderers look for addresses, mentions and references after they have undone the escapes. */
static bool could_link(const char *word) {
  g_autofree char *lower = g_ascii_strdown(word, -1);
  const char *hash = strchr(word, '#');
  return strchr(word, '@') || strstr(word, "://") || strstr(lower, "www.") ||
         (hash && (hash == word || !g_ascii_isalnum(hash[-1])));
}

static void write_escaped(GString *out, const char *word) {
  for (const char *at = word; *at; at++) {
    if (strchr("<>&|\\", *at))
      g_string_append_printf(out, "&#%d;", *at);
    else if (strchr("`*_[]#~$!", *at))
      g_string_append_c(g_string_append_c(out, '\\'), *at);
    else
      g_string_append_c(out, *at);
  }
}

/* A sentence may hold labels and a program's text anywhere, so nothing in it is left as markup. */
void markdown_prose(GString *out, const char *raw) {
  g_autofree char *text = text_printable(raw, -1);
  g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
  for (char **word = words; *word; word++)
    (could_link(*word) ? markdown_code
                       : write_escaped)(g_string_append(out, word > words ? " " : ""), *word);
}

void markdown_paragraph(GString *out, const char *text) {
  if (text) {
    markdown_prose(out, text);
    g_string_append(out, "\n\n");
  }
}
