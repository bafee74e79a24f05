#include "source/expressions.h"

#include "source/scan.h"
#include "source/syntax.h"

enum { LONGEST_TEXT = 32, MOST_TOKENS_SEARCHED = 2000 };

bool expressions_is_call(const struct source *source, uint32_t offset) {
  return call_parenthesis(source, offset) != NO_TOKEN &&
         function_body(source, find(source, offset)) == NO_TOKEN;
}

bool expressions_starts_async_function(const struct source *source, uint32_t offset) {
  int32_t start = find(source, offset);
  if (function_body(source, start) == NO_TOKEN)
    return false;
  int32_t name = start - 1;
  name = is(source, name, "]") ? partner(source, name) : name - is(source, name - 1, "#");
  return is(source, start, "async") || is(source, start - 1, "async") ||
         is(source, name - 1, "async") ||
         (is(source, name - 1, "function") && is(source, name - 2, "async"));
}

/* Some V8s give import() no position, and so point at its statement or at a call in its argument.
 */
static int32_t import_near(const struct source *source, uint32_t offset) {
  int32_t first = find(source, offset);
  if (is(source, first, "new") || function_body(source, first) != NO_TOKEN)
    return NO_TOKEN;
  int32_t end = MIN(expression_from(source, first).end, first + MOST_TOKENS_SEARCHED);
  for (int32_t i = first; i < end && !IS_ANY(source, i, "=>", "function"); i++) {
    if (is(source, i, "import") && is(source, i + 1, "("))
      return i;
    if (is_name(source, i) && is(source, i + 1, "(") && is(source, i - 2, "Promise"))
      return NO_TOKEN;
  }
  int32_t open = opener_of(source, first);
  return is(source, open - 1, "import") && is(source, open, "(") ? open - 1 : NO_TOKEN;
}

char *expressions_import(const struct source *source, uint32_t offset) {
  int32_t keyword = import_near(source, offset);
  return keyword == NO_TOKEN ? NULL : syntax_call(source, token_at(source, keyword)->offset);
}

static bool is_word(const struct source *source, int32_t index) {
  return is_name(source, index) || IS_ANY(source, index, "this", "super", "import") ||
         (token_at(source, index)->kind == TOKEN_KEYWORD && is(source, index - 1, "."));
}

/* The first token of the chain of calls and properties whose last token this is. */
static int32_t chain_start(const struct source *source, int32_t last) {
  for (int32_t i = last; last - i < MOST_TOKENS_SEARCHED * 10;) {
    if (IS_ANY(source, i, ")", "]") && partner(source, i) != NO_TOKEN) {
      i = partner(source, i);
      if (!is_word(source, i - 1) && (!IS_ANY(source, i - 1, ")", "]") || on_new_line(source, i)))
        return i;
      i--;
    } else if (is(source, i - 1, ".") && !is(source, i - 2, ".")) {
      i -= 2 + is(source, i - 2, "?");
    } else {
      return i - is(source, i - 1, "new");
    }
  }
  return last;
}

/* Empty if there is no call, or more is done with its result. */
static struct range whole_call(const struct source *source, uint32_t offset) {
  int32_t open = call_parenthesis(source, offset);
  if (open == NO_TOKEN || !ends_expression(source, skip(source, open)))
    return (struct range){0, 0};
  return (struct range){chain_start(source, partner(source, open)), skip(source, open)};
}

bool expressions_is_returned(const struct source *source, uint32_t offset) {
  return IS_ANY(source, whole_call(source, offset).first - 1, "return", "=>");
}

char *expressions_assigned_to(const struct source *source, uint32_t offset) {
  int32_t sign = whole_call(source, offset).first - 1;
  if (!is(source, sign, "=") || !is_name(source, sign - 1))
    return NULL;
  return syntax_text(source, chain_start(source, sign - 1), sign, LONGEST_TEXT);
}

/* The last call of a chain, or all of one that ends otherwise. */
static char *text_of_chain(const struct source *source, int32_t last) {
  int32_t open = is(source, last, ")") ? partner(source, last) : NO_TOKEN;
  if (open != NO_TOKEN && is_word(source, open - 1))
    return syntax_call(source, token_at(source, open)->offset);
  return syntax_text(source, chain_start(source, last), last + 1, LONGEST_TEXT);
}

char *expressions_receiver(const struct source *source, uint32_t offset) {
  int32_t open = call_parenthesis(source, offset);
  if (open == NO_TOKEN || !is(source, open - 2, "."))
    return NULL;
  return text_of_chain(source, open - 3 - is(source, open - 3, "?"));
}

/* The runtime's position is that of the last call before the `await`, or else of its statement. */
static int32_t await_near(const struct source *source, uint32_t offset) {
  int32_t open = call_parenthesis(source, offset);
  int32_t first = find(source, offset);
  if (open != NO_TOKEN && is(source, chain_start(source, partner(source, open)) - 1, "await"))
    return chain_start(source, partner(source, open)) - 1;
  int32_t end = MIN(expression_from(source, first).end, first + MOST_TOKENS_SEARCHED);
  int32_t found = NO_TOKEN;
  for (int32_t i = first; i < end; i++) {
    if (is(source, i, "await") && found != NO_TOKEN)
      return NO_TOKEN; /* it could be either */
    found = is(source, i, "await") ? i : found;
  }
  return found;
}

char *expressions_awaited(const struct source *source, uint32_t offset) {
  int32_t keyword = await_near(source, offset);
  if (keyword == NO_TOKEN || is(source, keyword - 1, "for"))
    return NULL;
  int32_t end = skip(source, keyword + 1 + is(source, keyword + 1, "new"));
  while (IS_ANY(source, end, ".", "(", "[") && !(on_new_line(source, end) && !is(source, end, ".")))
    end = skip(source, end + is(source, end, "."));
  return text_of_chain(source, end - 1);
}

bool expressions_line_mentions(const struct source *source, uint32_t line, const char *word) {
  uint32_t length;
  uint32_t start = (uint32_t)(source_line(source, line, &length) - source->text);
  int32_t first = find(source, start);
  for (int32_t i = first; i < MIN(find(source, start + length), first + MOST_TOKENS_SEARCHED); i++)
    if (is(source, i, word))
      return true;
  return false;
}
