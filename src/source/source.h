/* The text of one source file: its lines as the runtime counts them, and its tokens. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum token_kind { TOKEN_NAME, TOKEN_KEYWORD, TOKEN_LITERAL, TOKEN_PUNCTUATION, TOKEN_COMMENT };

enum { NO_TOKEN = -1 };

struct token {
  uint32_t offset, length;
  int32_t partner; /* of a bracket; otherwise NO_TOKEN */
  enum token_kind kind;
};

/* Comments are kept apart, so that neighbours in `code` are both code. */
struct tokens {
  GArray *code, *comments;
};

/* What readers work out from it, they may attach with g_dataset_set_data_full. */
struct source {
  char *path, *name;
  char *text; /* valid UTF-8, without a byte order mark */
  uint32_t length;
  bool is_c, is_ascii;
  uint8_t generated; /* why this is a tool's output and not what was written: an enum generated */
  GArray *line_starts;
  struct tokens *tokens; /* empty until lexer_tokens fills them in */
};

/* Something that is said of a line, such as a compiler's error. */
struct remark {
  uint32_t line; /* 0 if it is of none */
  char *text;
};

struct source *source_new(const char *path, const char *bytes, size_t length);
void source_free(struct source *source);

uint32_t source_line_count(const struct source *source);
/* Lines count from 1. The text is not terminated, and leaves out the line's end. */
const char *source_line(const struct source *source, uint32_t line, uint32_t *length);
/* Columns count from 1, in UTF-16 units for JavaScript and in bytes for C. */
uint32_t source_offset(const struct source *source, uint32_t line, uint32_t column);
uint32_t source_line_at(const struct source *source, uint32_t offset);
uint32_t source_column_at(const struct source *source, uint32_t offset);

/* The index of the first of `tokens` that ends after `offset`; their number if none does. */
int32_t tokens_find(const GArray *tokens, uint32_t offset);

#endif
