#include "words/arguments.h"

#include "model/scope.h"

#include <string.h>

enum { LONGEST_ARGUMENT = 12, LONGEST_ARGUMENTS = 28 };

/* As it was passed. */
static const char *first_value(const struct loop *loop, uint32_t variable) {
  const GArray *changes = loop_variable(loop, variable)->changes;
  const struct change *first = changes ? &g_array_index(changes, struct change, 0) : NULL;
  return first && first->value ? loop_value(loop, first->value) : "…";
}

static void append_argument(GString *text, const char *value) {
  if (g_utf8_strlen(value, -1) <= LONGEST_ARGUMENT)
    g_string_append(text, value);
  else if (strchr("'\"`", *value))
    g_string_append_printf(text, "%.*s…%c",
                           (int)(g_utf8_offset_to_pointer(value, LONGEST_ARGUMENT - 2) - value),
                           value, *value);
  else
    g_string_append(text, g_str_has_prefix(value, "[ ") ? "[…]" : *value == '{' ? "{…}" : "…");
}

char *arguments_of(const struct loop *loop, uint32_t scope) {
  g_autoptr(GString) text = g_string_new(NULL);
  size_t given = 0;
  bool has_any = false;
  for (const struct binding *each = scope_first(loop, scope);
       each && text->len <= LONGEST_ARGUMENTS; each = scope_next(loop, each)) {
    if (each->bound_as != BOUND_ARGUMENT)
      continue;
    const char *value = first_value(loop, each->variable);
    append_argument(g_string_append(text, has_any ? ", " : ""), value);
    g_string_append(text, text->len > LONGEST_ARGUMENTS && scope_next(loop, each) &&
                                  scope_next(loop, each)->bound_as == BOUND_ARGUMENT
                              ? ", …"
                              : "");
    given = g_str_equal(value, "undefined") && text->len <= LONGEST_ARGUMENTS ? given : text->len;
    has_any = true;
  }
  return has_any ? g_strdup_printf("(%.*s)", (int)given, text->str) : g_strdup("");
}
