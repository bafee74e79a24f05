#include "view/grid.h"

#include "words/text.h"

struct grid *grid_new(int width, int height) {
  size_t count = (size_t)width * (size_t)height;
  struct grid *grid = g_malloc(sizeof *grid + count * sizeof(struct cell));
  grid->width = width;
  grid->height = height;
  for (size_t i = 0; i < count; i++)
    grid->cells[i] = (struct cell){.character = ' '};
  return grid;
}

int grid_put(struct grid *grid, int x, int y, unsigned style, gunichar character) {
  character = text_visible_character(character);
  int width = text_character_width(character);
  if (y < 0 || y >= grid->height || x < (width == 0) || x + width > grid->width)
    return width;
  struct cell *cell = grid_cell(grid, x, y);
  if (width == 0) {
    /* Terminals disagree on the width of what a joiner or a variation selector touches. */
    if (g_unichar_combining_class(character) != 0 ||
        g_unichar_get_script(character) > G_UNICODE_SCRIPT_INHERITED)
      cell[cell[-1].character ? -1 : -2].mark = character;
    return 0;
  }
  /* Half of a wide character cannot be left standing. */
  if (cell->character == 0)
    cell[-1] = (struct cell){.character = ' '};
  if (x + width < grid->width && cell[width].character == 0)
    cell[width] = (struct cell){.character = ' '};
  cell[0] = (struct cell){.character = character, .style = style};
  if (width == 2)
    cell[1] = (struct cell){.style = style};
  return width;
}

int grid_text(struct grid *grid, int x, int y, int room, unsigned style, const char *text) {
  if (room <= 0)
    return 0;
  bool is_cut = text_width(text) > room;
  int used = 0;
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = text_visible_character(g_utf8_get_char(text));
    if (is_cut && used + text_character_width(character) >= room)
      return used + grid_put(grid, x + used, y, style, U'…');
    used += grid_put(grid, x + used, y, style, character);
  }
  return used;
}

int grid_paragraph(struct grid *grid, struct rectangle area, int skip, unsigned style,
                   const char *text) {
  g_autoptr(GPtrArray) lines = text_wrap(text, area.width);
  int count = (int)lines->len;
  skip = CLAMP(skip, 0, MAX(count - area.height, 0));
  for (int row = 0; row < area.height && skip + row < count; row++) {
    int used = grid_text(grid, area.x, area.y + row, area.width, style, lines->pdata[skip + row]);
    if (row == area.height - 1 && skip + row + 1 < count)
      grid_put(grid, area.x + MIN(used, area.width - 1), area.y + row, style, U'…');
  }
  return count;
}

struct rectangle grid_box(struct grid *grid, struct rectangle area, const char *title,
                          bool highlighted) {
  static const gunichar parts[3][3] = {{U'┌', U'─', U'┐'}, {U'│', ' ', U'│'}, {U'└', U'─', U'┘'}};
  unsigned style = highlighted ? STYLE_BOLD : ROLE_BORDER;
  for (int y = 0; y < area.height; y++) {
    for (int x = 0; x < area.width; x++) {
      gunichar part = parts[(y > 0) + (y == area.height - 1)][(x > 0) + (x == area.width - 1)];
      grid_put(grid, area.x + x, area.y + y, part == ' ' ? ROLE_PLAIN : style, part);
    }
  }
  g_autofree char *padded = g_strdup_printf(" %s ", title);
  grid_text(grid, area.x + 1, area.y, area.width - 2,
            STYLE_BOLD | (highlighted ? STYLE_REVERSE : 0), padded);
  return (struct rectangle){area.x + 1, area.y + 1, MAX(area.width - 2, 0),
                            MAX(area.height - 2, 0)};
}

void grid_append_cell(GString *text, const struct cell *cell) {
  if (cell->character)
    g_string_append_unichar(text, cell->character);
  if (cell->mark)
    g_string_append_unichar(text, cell->mark);
}

char *grid_to_text(const struct grid *grid) {
  GString *text = g_string_new(NULL);
  for (int y = 0; y < grid->height; y++) {
    for (int x = 0; x < grid->width; x++)
      grid_append_cell(text, grid_cell(grid, x, y));
    while (text->len > 0 && text->str[text->len - 1] == ' ')
      g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, false);
}
