#include "source/syntax.h"

#include "source/scan.h"

#include <string.h>

enum { LONGEST_GIST = 24, LONGEST_CALL = 32, MOST_TOKENS_SEARCHED = 20000 };

/* On one line, and cut with an ellipsis. */
static char *text_of(const struct source *source, struct range range, glong longest) {
  GString *text = g_string_new(NULL);
  for (int32_t i = range.first; i < range.end && (glong)text->len <= longest * 4; i++) {
    const struct token *token = token_at(source, i);
    const struct token *before = token_at(source, i - 1);
    if (i > range.first && token->offset > before->offset + before->length &&
        !is(source, i - 1, "("))
      g_string_append_c(text, ' ');
    g_string_append_len(text, source->text + token->offset, token->length);
  }
  if (g_utf8_strlen(text->str, -1) > longest) {
    g_string_truncate(text, (gsize)(g_utf8_offset_to_pointer(text->str, longest - 1) - text->str));
    g_string_append(text, "…");
  }
  return g_strdelimit(g_string_free(text, false), "\r\n\t", ' ');
}

char *syntax_text(const struct source *source, int32_t first, int32_t end, glong longest) {
  return text_of(source, (struct range){first, end}, longest);
}

char *syntax_callee(const struct source *source, uint32_t offset) {
  int32_t open = call_parenthesis(source, offset);
  if (open == NO_TOKEN || !(is_name(source, open - 1) || is(source, open - 1, "import")))
    return NULL;
  return text_of(source, (struct range){open - 1, open}, LONGEST_GIST);
}

static bool holds_function(const struct source *source, struct range range) {
  for (int32_t i = range.first; i < range.end; i++)
    if (is(source, i, "=>") || is(source, i, "function"))
      return true;
  return false;
}

static char *abridge_call(const struct source *source, int32_t first, int32_t open, glong longest) {
  struct range whole = {first, skip(source, open)};
  g_autofree char *text = holds_function(source, whole) ? NULL : text_of(source, whole, longest);
  if (text && g_str_has_suffix(text, ")"))
    return g_steal_pointer(&text);
  g_autofree char *callee = text_of(source, (struct range){first, open}, longest - 3);
  return g_strconcat(callee, "(…)", NULL);
}

static int32_t callee_start(const struct source *source, int32_t open) {
  int32_t first = open - (is_name(source, open - 1) || is(source, open - 1, "import"));
  while (is(source, first - 1, ".") && is_name(source, first - 2))
    first -= 2;
  return first - is(source, first - 1, "new");
}

char *syntax_call(const struct source *source, uint32_t offset) {
  int32_t open = call_parenthesis(source, offset);
  if (open == NO_TOKEN)
    return NULL;
  return abridge_call(source, callee_start(source, open), open, LONGEST_CALL);
}

/* What follows one of these may never run, or not in the same step. */
static bool breaks_the_flow(const struct source *source, int32_t index) {
  if (is(source, index - 1, "."))
    return is(source, index - 2, "?");
  return IS_ANY(source, index, "if", "for", "while", "do", "switch", "?", "&", "|", "=>");
}

static char *gist_of_body(const struct source *source, int32_t body, enum gist gist) {
  struct range range = body_range(source, body);
  if (range.first >= range.end)
    return g_strdup("noop");
  /* What a callback prints identifies it best; then its first call; then its first statement. */
  int32_t call = NO_TOKEN;
  for (int32_t i = range.first, end = range.end; i < end && !breaks_the_flow(source, i);
       i = skip(source, i)) {
    if (is(source, i, "try") && !is(source, i - 1, ".")) {
      end = partner(source, i + 1);
      i += 2;
      if (i >= end || breaks_the_flow(source, i))
        break;
    }
    if (IS_ANY(source, i, "return", "throw", "await", "yield", "exit"))
      end = MIN(end, expression_from(source, i).end);
    if (!is_name(source, i) || !is(source, i + 1, "(") || is(source, i - 1, "function"))
      continue;
    bool prints = is(source, i - 1, ".") && is(source, i - 2, "console");
    if (prints && (gist == GIST_TELLING || call == NO_TOKEN))
      return abridge_call(source, i, i + 1, LONGEST_GIST);
    call = call == NO_TOKEN ? i + 1 : call;
  }
  if (call != NO_TOKEN)
    return abridge_call(source, callee_start(source, call), call, LONGEST_GIST);
  bool returns = is(source, range.first, "return") && !ends_expression(source, range.first + 1);
  struct range first = expression_from(source, range.first + returns);
  if (IS_ANY(source, first.first, "if", "for", "while", "switch", "try")) /* its head always runs */
    first.end = MIN(first.end, skip(source, first.first + 1));
  return text_of(source, first, LONGEST_GIST);
}

char *syntax_gist(const struct source *source, uint32_t offset, enum gist gist) {
  int32_t start = find(source, offset);
  int32_t body = function_body(source, start);
  return body == NO_TOKEN ? NULL : gist_of_body(source, body, gist);
}

static struct range argument_of(const struct source *source, uint32_t offset, int wanted) {
  int32_t open = call_parenthesis(source, offset);
  int32_t close = token_at(source, open)->partner;
  struct range argument = {0, 0};
  for (int32_t first = open + 1, count = 0; first < close; first = argument.end + 1, count++) {
    argument = (struct range){first, first};
    while (argument.end < close && !is(source, argument.end, ","))
      argument.end = skip(source, argument.end);
    if (count == wanted)
      return argument;
  }
  return wanted < 0 ? argument : (struct range){0, 0};
}

char *syntax_named_callback(const struct source *source, uint32_t offset, int argument) {
  struct range range = argument_of(source, offset, argument);
  int32_t first = range.first + is(source, range.first, "async");
  if (first >= range.end)
    return NULL;
  if (is(source, first, "function") && is_name(source, first + 1))
    return text_of(source, (struct range){first + 1, first + 2}, LONGEST_GIST);
  for (int32_t i = first; i < range.end; i++)
    if (!is_name(source, i) && !is(source, i, ".") && !is(source, i, "this"))
      return NULL;
  return text_of(source, (struct range){range.end - 1, range.end}, LONGEST_GIST);
}

char *syntax_callback(const struct source *source, uint32_t offset, int argument, enum gist gist) {
  char *name = syntax_named_callback(source, offset, argument);
  struct range range = argument_of(source, offset, argument);
  if (name || range.first >= range.end)
    return name;
  int32_t body = function_body(source, range.first);
  return body == NO_TOKEN ? text_of(source, range, LONGEST_GIST) : gist_of_body(source, body, gist);
}

char *syntax_argument(const struct source *source, uint32_t offset, int argument) {
  struct range range = argument_of(source, offset, argument);
  return range.first < range.end ? text_of(source, range, LONGEST_CALL) : NULL;
}

bool syntax_enclosing_function(const struct source *source, uint32_t offset, uint32_t *start) {
  int32_t inside = find(source, offset);
  for (int32_t i = inside; i >= 0 && inside - i < MOST_TOKENS_SEARCHED; i--) {
    int32_t first = i;
    if (is(source, i, "=>"))
      first = is(source, i - 1, ")") ? token_at(source, i - 1)->partner : i - 1;
    else if (!is(source, i, "function"))
      continue;
    int32_t body = function_body(source, first);
    /* The position at which a function returns is just past an expression body. */
    if (body != NO_TOKEN && inside <= body_range(source, body).end) {
      *start = token_at(source, first)->offset;
      return true;
    }
  }
  return false;
}

bool syntax_function_is_named(const struct source *source, uint32_t start, const char *name) {
  int32_t first = find(source, start);
  for (int32_t i = first - 3; i <= first + 2; i++)
    if (is(source, i, name))
      return true;
  return false;
}

bool syntax_belies_name(const struct source *source, uint32_t line, uint32_t column,
                        const char *name) {
  const char *dot = strrchr(name, '.');
  if (!dot || source->is_c)
    return false;
  uint32_t offset = source_offset(source, line, column);
  uint32_t start;
  return syntax_enclosing_function(source, offset, &start) &&
         !syntax_function_is_named(source, start, dot + 1) &&
         !syntax_function_is_named(source, offset, dot + 1);
}

bool syntax_is_word(const struct source *source, uint32_t offset, const char *word) {
  int32_t index = find(source, offset);
  return is(source, index, word);
}
