#include "source/lexer.h"

#include <string.h>

static const char javascript_keywords[] =
    " async await break case catch class const continue debugger default delete do else export "
    "extends finally for function if import in instanceof let new of return static super switch "
    "this throw try typeof var void while yield true false null undefined ";
static const char c_keywords[] =
    " bool break case char const continue default do double else enum for goto if int long return "
    "sizeof static struct switch typedef union unsigned void while true false NULL ";

struct lexer {
  const struct source *source;
  const char *at;
  GArray *open; /* indices of the brackets that are still open */
};

static struct token *code_token(const struct lexer *lexer, guint index) {
  return &g_array_index(lexer->source->tokens->code, struct token, index);
}

static const struct token *previous_token(const struct lexer *lexer) {
  guint count = lexer->source->tokens->code->len;
  return count ? code_token(lexer, count - 1) : NULL;
}

static char last_character(const struct lexer *lexer, const struct token *token) {
  return lexer->source->text[token->offset + token->length - 1];
}

static void emit(struct lexer *lexer, enum token_kind kind, const char *end) {
  struct token token = {.offset = (uint32_t)(lexer->at - lexer->source->text),
                        .length = (uint32_t)(end - lexer->at),
                        .partner = NO_TOKEN,
                        .kind = kind};
  g_array_append_val(
      kind == TOKEN_COMMENT ? lexer->source->tokens->comments : lexer->source->tokens->code, token);
  lexer->at = end;
}

static bool is_word_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$' || c == '#' || (c & 0x80);
}

static void lex_word(struct lexer *lexer) {
  const char *end = lexer->at;
  bool is_number = g_ascii_isdigit(*end);
  while (is_word_character(*end) || (is_number && *end == '.'))
    end++;
  char padded[16];
  g_snprintf(padded, sizeof padded, " %.*s ", (int)MIN(end - lexer->at, 12), lexer->at);
  const struct token *previous = previous_token(lexer);
  bool is_property = previous && previous->length == 1 && last_character(lexer, previous) == '.';
  bool is_keyword = strstr(lexer->source->is_c ? c_keywords : javascript_keywords, padded) ||
                    (lexer->source->is_c && *lexer->at == '#');
  if (is_number)
    emit(lexer, TOKEN_LITERAL, end);
  else
    emit(lexer, is_keyword && !is_property ? TOKEN_KEYWORD : TOKEN_NAME, end);
}

/* A string or a regular expression. One that is not closed ends with its line. */
static void lex_quoted(struct lexer *lexer) {
  char quote = *lexer->at;
  bool in_class = false;
  const char *end = lexer->at + 1;
  for (; *end && *end != '\n' && (*end != quote || in_class); end++) {
    if (*end == '\\' && end[1])
      end++;
    else if (quote == '/' && (*end == '[' || *end == ']'))
      in_class = *end == '[';
  }
  emit(lexer, TOKEN_LITERAL, end + (*end == quote));
}

static void push_open(struct lexer *lexer) {
  guint index = lexer->source->tokens->code->len - 1;
  g_array_append_val(lexer->open, index);
}

/* From a backtick or the end of a substitution, to the closing backtick or the next `${`. */
static void lex_template_part(struct lexer *lexer) {
  const char *end = lexer->at + 1;
  while (*end && *end != '`' && !(end[0] == '$' && end[1] == '{'))
    end += *end == '\\' && end[1] ? 2 : 1;
  bool opens_substitution = *end == '$';
  emit(lexer, TOKEN_LITERAL, end + (opens_substitution ? 2 : *end != '\0'));
  if (opens_substitution)
    push_open(lexer);
}

static void lex_closing_bracket(struct lexer *lexer) {
  if (lexer->open->len == 0) {
    emit(lexer, TOKEN_PUNCTUATION, lexer->at + 1);
    return;
  }
  guint opener = g_array_index(lexer->open, guint, lexer->open->len - 1);
  g_array_set_size(lexer->open, lexer->open->len - 1);
  if (code_token(lexer, opener)->kind == TOKEN_LITERAL) {
    lex_template_part(lexer);
    return;
  }
  emit(lexer, TOKEN_PUNCTUATION, lexer->at + 1);
  guint closer = lexer->source->tokens->code->len - 1;
  code_token(lexer, opener)->partner = (int32_t)closer;
  code_token(lexer, closer)->partner = (int32_t)opener;
}

static bool slash_starts_expression(const struct lexer *lexer) {
  const struct token *previous = previous_token(lexer);
  if (lexer->source->is_c || !previous)
    return !lexer->source->is_c;
  return previous->kind == TOKEN_KEYWORD ||
         (previous->kind == TOKEN_PUNCTUATION && !strchr(")]}", last_character(lexer, previous)));
}

static void lex_token(struct lexer *lexer) {
  const char *at = lexer->at;
  bool is_shebang = at == lexer->source->text && at[0] == '#' && at[1] == '!';
  if (is_shebang || (at[0] == '/' && at[1] == '/')) {
    emit(lexer, TOKEN_COMMENT, at + strcspn(at, "\r\n"));
  } else if (at[0] == '/' && at[1] == '*') {
    const char *end = strstr(at + 2, "*/");
    emit(lexer, TOKEN_COMMENT, end ? end + 2 : at + strlen(at));
  } else if (*at == '"' || *at == '\'' || (*at == '/' && slash_starts_expression(lexer))) {
    lex_quoted(lexer);
  } else if (*at == '`') {
    lex_template_part(lexer);
  } else if (is_word_character(*at)) {
    lex_word(lexer);
  } else if (strchr(")]}", *at)) {
    lex_closing_bracket(lexer);
  } else {
    emit(lexer, TOKEN_PUNCTUATION, at + (at[0] == '=' && at[1] == '>' ? 2 : 1));
    if (strchr("([{", *at))
      push_open(lexer);
  }
}

const struct tokens *lexer_tokens(const struct source *source) {
  struct tokens *tokens = source->tokens;
  if (tokens->code)
    return tokens;
  tokens->code = g_array_new(false, false, sizeof(struct token));
  tokens->comments = g_array_new(false, false, sizeof(struct token));
  g_autoptr(GArray) open = g_array_new(false, false, sizeof(guint));
  struct lexer lexer = {.source = source, .at = source->text, .open = open};
  while (*lexer.at) {
    if (g_ascii_isspace(*lexer.at))
      lexer.at++;
    else
      lex_token(&lexer);
  }
  return tokens;
}
