/* Ways to move over a source's tokens, for the files of this folder that read syntax off them. */
#ifndef SOURCE_SCAN_H
#define SOURCE_SCAN_H

#include "source/lexer.h"

#include <string.h>

/* Tokens from `first` up to, but not including, `end`. */
struct range {
  int32_t first, end;
};

static inline const struct token *token_at(const struct source *source, int32_t index) {
  static const struct token none = {.partner = NO_TOKEN, .kind = TOKEN_COMMENT};
  bool exists = index >= 0 && (guint)index < source->tokens->code->len;
  return exists ? &g_array_index(source->tokens->code, struct token, index) : &none;
}

static inline bool is(const struct source *source, int32_t index, const char *text) {
  const struct token *token = token_at(source, index);
  return token->length == strlen(text) &&
         !memcmp(source->text + token->offset, text, token->length);
}

static inline bool is_name(const struct source *source, int32_t index) {
  return token_at(source, index)->kind == TOKEN_NAME;
}

static inline int32_t find(const struct source *source, uint32_t offset) {
  return tokens_find(lexer_tokens(source)->code, offset);
}

/* The token after this one, or after its closing bracket. */
static inline int32_t skip(const struct source *source, int32_t index) {
  return MAX(token_at(source, index)->partner, index) + 1;
}

static inline bool on_new_line(const struct source *source, int32_t index) {
  const struct token *before = token_at(source, index - 1);
  uint32_t gap = before->offset + before->length;
  return memchr(source->text + gap, '\n', token_at(source, index)->offset - gap) != NULL;
}

static inline bool ends_expression(const struct source *source, int32_t index) {
  const struct token *token = token_at(source, index);
  if (token->length == 0 || is(source, index, ",") || is(source, index, ";") ||
      (token->partner != NO_TOKEN && token->partner < index))
    return true;
  /* A semicolon that was left out. */
  const struct token *before = token_at(source, index - 1);
  bool after_value = before->kind != TOKEN_PUNCTUATION || before->partner != NO_TOKEN ||
                     (is(source, index - 1, "+") && is(source, index - 2, "+")) ||
                     (is(source, index - 1, "-") && is(source, index - 2, "-"));
  return token->kind != TOKEN_PUNCTUATION && after_value && on_new_line(source, index);
}

static inline struct range expression_from(const struct source *source, int32_t first) {
  int32_t end = skip(source, first);
  while (!ends_expression(source, end))
    end = skip(source, end);
  return (struct range){first, end};
}

/* The runtime points at the callee's name, at its parenthesis, or at `new`. */
static inline int32_t call_parenthesis(const struct source *source, uint32_t offset) {
  int32_t index = find(source, offset);
  index += is(source, index, "new") || is(source, index, "import");
  while (is_name(source, index) || is(source, index, ".") || is(source, index, "?"))
    index++;
  return is(source, index, "(") && token_at(source, index)->partner > index ? index : NO_TOKEN;
}

/* The first token of the body of the function that starts at `index`, or NO_TOKEN. */
static inline int32_t function_body(const struct source *source, int32_t index) {
  index += is(source, index, "async") && !is(source, index + 1, "=>");
  bool has_keyword = is(source, index, "function");
  for (int i = 0; has_keyword && i < 3 && !is(source, index, "("); i++)
    index++;
  bool has_parentheses = is(source, index, "(");
  index = skip(source, index);
  if (has_parentheses && is(source, index, ":")) /* a return type */
    while (!is(source, index, "=>") && !is(source, index, "{") && !ends_expression(source, index))
      index = skip(source, index);
  if (is(source, index, "=>"))
    return index + 1;
  return has_parentheses && is(source, index, "{") ? index : NO_TOKEN;
}

static inline struct range body_range(const struct source *source, int32_t body) {
  return is(source, body, "{") ? (struct range){body + 1, skip(source, body) - 1}
                               : expression_from(source, body);
}

static inline bool is_one_of(const struct source *source, int32_t index, const char *const *words) {
  while (*words && !is(source, index, *words))
    words++;
  return *words != NULL;
}

#define IS_ANY(source, index, ...)                                                                 \
  is_one_of(source, index, (const char *const[]){__VA_ARGS__, NULL})

static inline int32_t partner(const struct source *source, int32_t index) {
  return token_at(source, index)->partner;
}

/* The bracket that opens the level which the token is in, or closes; NO_TOKEN at the top. */
static inline int32_t opener_of(const struct source *source, int32_t index) {
  if (partner(source, index) != NO_TOKEN && partner(source, index) < index)
    return partner(source, index);
  for (index--; index >= 0 && partner(source, index) <= index; index--)
    index = partner(source, index) == NO_TOKEN ? index : partner(source, index);
  return MAX(index, NO_TOKEN);
}

static inline char *token_text(const struct source *source, int32_t index) {
  return g_strndup(source->text + token_at(source, index)->offset, token_at(source, index)->length);
}

#endif
