#include "view/sheet.h"

#include "source/lesson.h"
#include "view/code.h"
#include "words/text.h"

enum { MOST_MEASURED = 200, WIDEST = 110, MOST_ROWS_A_LINE = 8 };

static int line_count(const struct sheet *sheet) {
  return (int)lesson_of(sheet->source)->shown_lines->len;
}

static uint32_t line_at(const struct sheet *sheet, int index) {
  return g_array_index(lesson_of(sheet->source)->shown_lines, uint32_t, index);
}

static int gutter_of(const struct sheet *sheet) {
  return g_snprintf(NULL, 0, "%2d", line_count(sheet)) + 2;
}

/* One for each line, or "". The caller frees it. */
static char *errors_on(const struct sheet *sheet, uint32_t line) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; sheet->errors && i < sheet->errors->len; i++) {
    const struct remark *error = &g_array_index(sheet->errors, struct remark, i);
    if (error->line == line)
      g_string_append_printf(text, "%s\n", error->text);
  }
  return text_printable(text->str, -1);
}

/* Those of no line stand above the first. */
static char *errors_above(const struct sheet *sheet, int index) {
  return index == 0 ? errors_on(sheet, 0) : g_strdup("");
}

static int rows_of_text(char *text, int width) {
  g_autoptr(GPtrArray) rows = text_wrap(text, width);
  g_free(text);
  return (int)rows->len;
}

static int rows_of(const struct sheet *sheet, int index, int width) {
  width -= gutter_of(sheet);
  return rows_of_text(errors_above(sheet, index), width) +
         code_rows(sheet->source, line_at(sheet, index), width, MOST_ROWS_A_LINE) +
         rows_of_text(errors_on(sheet, line_at(sheet, index)), width);
}

int sheet_width(const struct sheet *sheet) {
  int width = 0;
  for (int i = 0; i < MIN(line_count(sheet), MOST_MEASURED); i++)
    width = MAX(width, code_width(sheet->source, line_at(sheet, i), WIDEST));
  return gutter_of(sheet) + width + 1;
}

int sheet_height(const struct sheet *sheet, int width) {
  int rows = 0;
  for (int i = 0; i < MIN(line_count(sheet), MOST_MEASURED); i++)
    rows += rows_of(sheet, i, width);
  return rows;
}

static void use_rows(struct rectangle *area, int rows) {
  area->y += MIN(rows, area->height);
  area->height -= MIN(rows, area->height);
}

static void draw_errors(struct grid *grid, struct rectangle *area, char *text) {
  use_rows(area, grid_paragraph(grid, *area, 0, ROLE_ERROR | STYLE_BOLD, text));
  g_free(text);
}

static void draw_line(struct grid *grid, const struct sheet *sheet, int index,
                      struct rectangle *rest) {
  int gutter = gutter_of(sheet);
  draw_errors(grid, rest, errors_above(sheet, index));
  if (rest->height == 0)
    return;
  char *errors = errors_on(sheet, line_at(sheet, index));
  struct code_line code = {sheet->source, line_at(sheet, index), *errors, CODE_NO_POSITION};
  struct rectangle area = *rest;
  area.height = code_rows(code.source, code.line, area.width, MIN(MOST_ROWS_A_LINE, area.height));
  g_autofree char *number = g_strdup_printf("%s%*d ", *errors ? "✗" : " ", gutter - 2, index + 1);
  if (*errors)
    grid_fill(grid, area, ROLE_BAR, ' ');
  grid_text(grid, area.x - gutter, area.y, gutter, *errors ? ROLE_BAR | STYLE_BOLD : ROLE_ASIDE,
            number);
  code_draw(grid, &code, area);
  use_rows(rest, area.height);
  draw_errors(grid, rest, errors);
}

int sheet_draw(struct grid *grid, const struct sheet *sheet, struct rectangle area, int *skipped) {
  int count = line_count(sheet);
  struct rectangle rest = {area.x + gutter_of(sheet), area.y, area.width - gutter_of(sheet),
                           MAX(area.height, 0)};
  if (rest.width <= 0 || count == 0)
    return 0;
  int last_start = count - 1;
  for (int used = rows_of(sheet, last_start, area.width);
       last_start > 0 && (used += rows_of(sheet, last_start - 1, area.width)) <= area.height;)
    last_start--;
  int index = *skipped = CLAMP(*skipped, 0, last_start);
  while (index < count && rest.height > 0)
    draw_line(grid, sheet, index++, &rest);
  return count - index;
}

void sheet_draw_framed(struct grid *grid, const struct sheet *sheet, struct rectangle area,
                       int *skipped) {
  struct rectangle inside = grid_box(grid, area, sheet->source->name, PLAIN_BORDER);
  grid_note_lines_below(grid, area, sheet_draw(grid, sheet, inside, skipped));
}
