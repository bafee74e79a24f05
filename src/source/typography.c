#include "source/typography.h"

#include "source/lexer.h"

#include <string.h>

static const struct substitute {
  const char *typeset, *plain, *description;
} substitutes[] = {
    {"‘", "'", "curly quotes"},
    {"’", "'", "curly quotes"},
    {"“", "\"", "curly quotes"},
    {"”", "\"", "curly quotes"},
    {"„", "\"", "curly quotes"},
    {"′", "'", "curly quotes"},
    {"″", "\"", "curly quotes"},
    {"–", "-", "a typographic dash"},
    {"−", "-", "a typographic dash"},
    {"—", "--", "a typographic dash"},
    {"…", "...", "an ellipsis character"},
    {"⇒", "=>", "a typeset arrow"},
    {"\u200B", "", "a zero-width space"},
};

static const struct substitute *substitute_at(const char *text) {
  for (size_t i = 0; (*text & 0x80) && i < G_N_ELEMENTS(substitutes); i++)
    if (strncmp(text, substitutes[i].typeset, strlen(substitutes[i].typeset)) == 0)
      return &substitutes[i];
  return NULL;
}

/* The lexer takes any such character for part of a name. */
static const char *first_substitute(const struct source *source) {
  const struct tokens *tokens = lexer_tokens(source);
  for (guint i = 0; i < tokens->code->len; i++) {
    const struct token *token = &g_array_index(tokens->code, struct token, i);
    for (uint32_t j = 0; token->kind == TOKEN_NAME && j < token->length; j++)
      if (substitute_at(source->text + token->offset + j))
        return source->text + token->offset + j;
  }
  return NULL;
}

const char *typography_find(const struct source *source, uint32_t *line) {
  const char *found = first_substitute(source);
  if (!found)
    return NULL;
  *line = source_line_at(source, (uint32_t)(found - source->text));
  return substitute_at(found)->description;
}

/* An apostrophe inside a word, as in ‘it’s’, closes nothing. */
static bool closes(const char *at, char quote) {
  const struct substitute *substitute = substitute_at(at);
  const char *after = at + (substitute ? strlen(substitute->typeset) : 1);
  return (substitute ? substitute->plain[0] : *at) == quote && !g_ascii_isalpha(*after);
}

/* Copies the rest of a string that began with a curly quote, and returns its end. */
static const char *copy_string(GString *text, const char *at, char quote) {
  for (; *at && *at != '\n'; at = g_utf8_next_char(at)) {
    if (closes(at, quote)) {
      g_string_append_c(text, quote);
      return g_utf8_next_char(at);
    }
    g_string_append_len(text, at, g_utf8_next_char(at) - at);
  }
  return at;
}

static bool lies_in(const GArray *tokens, uint32_t offset, enum token_kind kind) {
  guint index = (guint)tokens_find(tokens, offset);
  const struct token *token =
      index < tokens->len ? &g_array_index(tokens, struct token, index) : NULL;
  return token && token->offset <= offset && token->kind == kind;
}

char *typography_straighten(const struct source *source) {
  const struct tokens *tokens = lexer_tokens(source);
  GString *text = g_string_new(NULL);
  for (const char *at = source->text; *at;) {
    const struct substitute *substitute = substitute_at(at);
    uint32_t offset = (uint32_t)(at - source->text);
    if (!substitute || lies_in(tokens->code, offset, TOKEN_LITERAL) ||
        lies_in(tokens->comments, offset, TOKEN_COMMENT)) {
      g_string_append_c(text, *at++);
      continue;
    }
    g_string_append(text, substitute->plain);
    at += strlen(substitute->typeset);
    if (substitute->plain[0] == '\'' || substitute->plain[0] == '"')
      at = copy_string(text, at, substitute->plain[0]);
  }
  return g_string_free(text, false);
}
