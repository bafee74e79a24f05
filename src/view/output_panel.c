/* The end of what the program has printed so far. What the present step printed is bold. */
#include "base/sorted.h"
#include "view/scene.h"
#include "words/text.h"

/* An endless line is taken in pieces, so that a frame never reads more than it can show. */
enum { LONGEST_PIECE = 2048 };

struct row {
  char *text;
  unsigned style;
};

static void clear_row(gpointer row) {
  g_free(((struct row *)row)->text);
}

static unsigned style_of_byte(struct lens lens, uint32_t offset, uint32_t fresh_since) {
  const GArray *chunks = lens.loop->chunks;
  const struct chunk *chunk =
      loop_chunk(lens.loop, count_up_to(chunks, offsetof(struct chunk, end), offset));
  return (chunk->fd == 2 ? ROLE_ERROR_OUTPUT : ROLE_PLAIN) |
         (chunk->moment >= fresh_since ? STYLE_BOLD : 0);
}

/* The last `wanted` rows or so, last first. */
static GArray *last_rows(struct lens lens, int width, int wanted) {
  GArray *rows = g_array_new(false, false, sizeof(struct row));
  g_array_set_clear_func(rows, clear_row);
  const char *bytes = (const char *)lens.loop->output->data;
  const struct occurrence *step = loop_occurrence(lens.loop, state_present_step(lens));
  uint32_t fresh_since = step->ended && step->ended < lens.at ? lens.at : step->begun;
  for (uint32_t end = state_output_length(lens); end > 0 && (int)rows->len < wanted;) {
    uint32_t start = end - 1;
    while (start > 0 && bytes[start - 1] != '\n' &&
           (start % LONGEST_PIECE != 0 || end - start < LONGEST_PIECE))
      start--;
    g_autofree char *line = text_printable(bytes + start, end - start);
    g_autoptr(GPtrArray) pieces = text_wrap(line, width);
    unsigned style = style_of_byte(lens, end - 1, fresh_since);
    while (pieces->len > 0)
      g_array_append_vals(
          rows, &(struct row){g_ptr_array_steal_index(pieces, pieces->len - 1), style}, 1);
    end = start;
  }
  return rows;
}

static char *title_of(const struct scene *scene) {
  (void)scene;
  return g_strdup("Output");
}

static void draw(struct scene *scene, struct rectangle area, struct rectangle inside) {
  (void)area;
  int wanted = inside.height - MIN(*scene->scroll, 0);
  g_autoptr(GArray) rows = last_rows(scene->lens, inside.width - 1, wanted);
  int count = (int)rows->len;
  int first = scene_scroll(scene, count - inside.height, count - inside.height);
  for (int y = 0; y < inside.height && first + y < count; y++) {
    const struct row *row = &g_array_index(rows, struct row, count - 1 - first - y);
    grid_text(scene->grid, inside.x + 1, inside.y + y, inside.width - 1, row->style, row->text);
  }
}

const struct panel output_panel = {.title = title_of, .draw = draw};
