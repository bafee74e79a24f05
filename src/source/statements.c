#include "source/statements.h"

#include "source/expressions.h"
#include "source/scan.h"

enum { LONGEST_THROW = 200 }; /* in tokens */

bool statements_is_throw(const struct source *source, uint32_t offset) {
  int32_t inside = find(source, offset);
  for (int32_t i = inside; i >= 0 && inside - i < LONGEST_THROW; i--) {
    if (is(source, i, "throw") && !is(source, i - 1, "."))
      return inside < expression_from(source, i + 1).end;
    if (IS_ANY(source, i, ";", "=>", "function"))
      break;
  }
  return false;
}

static bool opens_function(const struct source *source, int32_t open) {
  if (!is(source, open, "{"))
    return false;
  return is(source, open - 1, "=>") ||
         (is(source, open - 1, ")") && !IS_ANY(source, partner(source, open - 1) - 1, "if", "for",
                                               "await", "while", "switch", "catch", "with"));
}

/* The `=>` of the innermost arrow with no braces that starts between the two, and reaches to the
 * second; or NO_TOKEN. */
static int32_t short_arrow_around(const struct source *source, int32_t open, int32_t inner) {
  int32_t arrow = NO_TOKEN;
  for (int32_t i = open + 1; i < inner; i = skip(source, i))
    arrow = is(source, i, "=>") && body_range(source, i + 1).end > inner ? i : arrow;
  return arrow;
}

bool statements_is_in_async_function(const struct source *source, uint32_t offset) {
  for (int32_t inner = find(source, offset), open; inner != NO_TOKEN; inner = open) {
    open = opener_of(source, inner);
    int32_t arrow = short_arrow_around(source, open, inner);
    if (arrow == NO_TOKEN && !opens_function(source, open))
      continue;
    int32_t last = arrow != NO_TOKEN ? arrow - 1 : open - 1 - is(source, open - 1, "=>");
    int32_t first = is(source, last, ")") ? partner(source, last) : last;
    return expressions_starts_async_function(source, token_at(source, first)->offset);
  }
  return false;
}

/* A `finally` that jumps discards the exception. */
static bool jumps(const struct source *source, int32_t block) {
  for (int32_t i = block; i < partner(source, block); i++)
    if (IS_ANY(source, i, "return", "break", "continue", "throw"))
      return true;
  return false;
}

struct clause statements_catch_around(const struct source *source, uint32_t offset) {
  for (int32_t inner = find(source, offset), open; (open = opener_of(source, inner)) != NO_TOKEN;
       inner = open) {
    if (opens_function(source, open) || short_arrow_around(source, open, inner) != NO_TOKEN)
      break;
    int32_t after = skip(source, open);
    if (is(source, open - 1, "try") && is(source, after, "catch")) {
      int32_t block = is(source, after + 1, "(") ? skip(source, after + 1) : after + 1;
      int32_t close = partner(source, block);
      return (struct clause){token_at(source, after)->offset, token_at(source, close)->offset + 1,
                             close == block + 1};
    }
    if (is(source, after, "finally") && jumps(source, after + 1))
      break;
  }
  return (struct clause){0};
}
