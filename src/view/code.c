#include "view/code.h"

#include "source/lexer.h"
#include "words/text.h"

enum { TAB_WIDTH = 4, HANGING = 4, CONTEXT_BEFORE_POSITION = 12 };

static int width_at(const char *at, int column) {
  gunichar character = g_utf8_get_char(at);
  return character == '\t' ? TAB_WIDTH - column % TAB_WIDTH
                           : text_character_width(text_visible_character(character));
}

/* Where the row that starts here ends: after a space, unless that would waste half of it. */
static const char *end_of_row(const char *at, const char *end, int room) {
  const char *space = NULL;
  const char *start = at;
  for (int used = 0; at < end; at = g_utf8_next_char(at)) {
    used += width_at(at, used);
    if (used > room && at > start)
      return space ? space : at;
    space = *at == ' ' && used > room / 2 ? at + 1 : space;
  }
  return end;
}

int code_width(const struct source *source, uint32_t line, int most) {
  uint32_t length;
  const char *at = source_line(source, line, &length);
  int used = 0;
  for (const char *end = at + length; at < end && used < most; at = g_utf8_next_char(at))
    used += width_at(at, used);
  return used;
}

/* Returns how many rows it has passed. */
static int pass_rows(const char **at, const char *end, int width, int most) {
  int rows = 0;
  do
    *at = end_of_row(*at, end, width - (rows ? HANGING : 0));
  while (++rows < most && *at < end);
  return rows;
}

int code_rows(const struct source *source, uint32_t line, int width, int most) {
  uint32_t length;
  const char *at = source_line(source, line, &length);
  return pass_rows(&at, at + length, width, most);
}

static unsigned style_at(const struct code_line *code, uint32_t offset) {
  static const unsigned styles[] = {[TOKEN_KEYWORD] = ROLE_KEYWORD,
                                    [TOKEN_LITERAL] = ROLE_LITERAL,
                                    [TOKEN_COMMENT] = ROLE_COMMENT};
  const struct tokens *tokens = lexer_tokens(code->source);
  const GArray *lists[] = {tokens->code, tokens->comments};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
    guint index = (guint)tokens_find(lists[i], offset);
    const struct token *token =
        index < lists[i]->len ? &g_array_index(lists[i], struct token, index) : NULL;
    if (token && token->offset <= offset && code->is_present)
      return ROLE_BAR |
             (code->position - token->offset < token->length ? STYLE_BOLD | STYLE_UNDERLINE : 0);
    if (token && token->offset <= offset)
      return styles[token->kind];
  }
  return code->is_present ? ROLE_BAR : ROLE_PLAIN;
}

int code_draw(struct grid *grid, const struct code_line *code, struct rectangle area) {
  const char *text = code->source->text;
  uint32_t length;
  const char *at = source_line(code->source, code->line, &length);
  const char *end = at + length;
  const char *reach = at;
  pass_rows(&reach, end, area.width, area.height);
  unsigned aside = code->is_present ? ROLE_BAR_ASIDE : ROLE_ASIDE;
  int indent = 0;
  if (code->position != CODE_NO_POSITION && reach < end && text + code->position + 1 >= reach) {
    const char *start = at;
    at = MIN(text + code->position, end);
    for (int i = 0; i < MIN(CONTEXT_BEFORE_POSITION, area.width / 2) && at > start; i++)
      at = g_utf8_prev_char(at);
    indent = grid_put(grid, area.x, area.y, aside, U'…');
  }
  int used = 0;
  for (int row = 0; row < area.height && at < end; row++, indent = HANGING) {
    used = 0;
    for (const char *stop = end_of_row(at, end, area.width - indent); at < stop;
         used += width_at(at, used), at = g_utf8_next_char(at))
      if (*at != '\t' && indent + used < area.width)
        grid_put(grid, area.x + indent + used, area.y + row, style_at(code, (uint32_t)(at - text)),
                 g_utf8_get_char(at));
    used += indent;
  }
  if (at < end)
    grid_put(grid, area.x + MIN(used, area.width - 1), area.y + area.height - 1, aside, U'…');
  return at < end ? area.width : used;
}
