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
  bool is_drawing = character >= U'─' && character <= U'◿';
  character = is_drawing ? character : text_visible_character(character);
  int width = is_drawing && character < U'◽' ? 1 : text_character_width(character);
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

int grid_text_at_right(struct grid *grid, int x, int y, int room, unsigned style,
                       const char *text) {
  int width = MIN(text_width(text), room);
  return grid_text(grid, x + room - width, y, width, style, text);
}

void grid_fill(struct grid *grid, struct rectangle area, unsigned style, gunichar character) {
  int left = MAX(area.x, 0);
  int right = MIN(area.x + area.width, grid->width) - 1;
  for (int y = MAX(area.y, 0); y < MIN(area.y + area.height, grid->height) && left <= right; y++) {
    /* Only at the ends can it cut a wide character in two. */
    grid_put(grid, left, y, style, character);
    grid_put(grid, right, y, style, character);
    for (int x = left + 1; x < right; x++)
      *grid_cell(grid, x, y) = (struct cell){.character = character, .style = style};
  }
}

struct rectangle grid_box(struct grid *grid, struct rectangle area, const char *title,
                          struct border border) {
  static const gunichar light[] = U"╭╮╰╯─│";
  static const gunichar heavy[] = U"┏┓┗┛━┃";
  const gunichar *parts = border.is_heavy ? heavy : light;
  struct rectangle inside = {area.x + 1, area.y + 1, MAX(area.width - 2, 0),
                             MAX(area.height - 2, 0)};
  grid_fill(grid, inside, ROLE_PLAIN, ' ');
  for (int end = 0; end < 2; end++) {
    int y = area.y + end * (area.height - 1);
    grid_fill(grid, (struct rectangle){area.x + end * (area.width - 1), inside.y, 1, inside.height},
              border.style, parts[5]);
    grid_fill(grid, (struct rectangle){inside.x, y, inside.width, 1}, border.style, parts[4]);
    grid_put(grid, area.x, y, border.style, parts[end ? 2 : 0]);
    grid_put(grid, area.x + area.width - 1, y, border.style, parts[end ? 3 : 1]);
  }
  g_autofree char *padded = g_strdup_printf(" %s ", title);
  grid_text(grid, inside.x, area.y, inside.width, border.title_style,
            text_width(padded) > inside.width ? title : padded);
  return inside;
}

void grid_note(struct grid *grid, struct rectangle area, int row, const char *words) {
  g_autofree char *padded = g_strdup_printf(" %s ", words);
  grid_text_at_right(grid, area.x + 1, area.y + row, area.width - 3, ROLE_ASIDE, padded);
}

void grid_note_lines_below(struct grid *grid, struct rectangle area, int count) {
  g_autofree char *words = g_strdup_printf("%d more line%s", count, count == 1 ? "" : "s");
  if (count > 0)
    grid_note(grid, area, area.height - 1, words);
}

void grid_append_cell(GString *text, const struct cell *cell) {
  if (cell->character)
    g_string_append_unichar(text, cell->character);
  if (cell->mark)
    g_string_append_unichar(text, cell->mark);
}
