/* The end of what the program has printed so far, each line marked by the queue that printed it.
 * What the present step printed is bold. */
#include "base/sorted.h"
#include "model/strand.h"
#include "view/chips.h"
#include "words/reason.h"
#include "words/text.h"

/* An endless line is taken in pieces, so that a frame never reads more than it can show. */
enum { LONGEST_PIECE = 2048, MOST_MEASURED = 24, WIDEST_WANTED = 100, GUTTER = 2 };

struct row {
  char *text;
  const struct chunk *chunk;
};

static void clear_row(gpointer row) {
  g_free(((struct row *)row)->text);
}

/* Node's report of the error that ends it would push the program's own output away. */
static uint32_t length_before_report(struct lens lens) {
  const struct note *error = lens.loop->has_ended ? reason_fatal_error(lens.loop) : NULL;
  uint32_t count = count_up_to(lens.loop->chunks, offsetof(struct chunk, moment), lens.at);
  for (const struct chunk *last; error && (last = loop_chunk(lens.loop, count - 1))->fd == 2 &&
                                 last->moment > error->moment &&
                                 loop_moment(lens.loop, last->moment)->detail;)
    count--;
  return loop_chunk(lens.loop, count - 1)->end;
}

/* Passes back over what other steps have printed. */
static uint32_t end_within_strand(struct lens lens, uint32_t end) {
  if (!lens.strand || end == 0)
    return end;
  uint32_t root_begun = loop_occurrence(lens.loop, lens.strand->root)->begun;
  uint32_t last = count_up_to(lens.loop->chunks, offsetof(struct chunk, end), end - 1);
  for (const struct chunk *each = loop_chunk(lens.loop, last); each->moment > root_begun; each--)
    if (strand_has(lens.strand, state_running(lens_at(lens, each->moment))))
      return MIN(each->end, end);
  return 0;
}

/* The last `wanted` rows or so before `end`, last first. Moves `end` to where they start. */
static GArray *last_rows(struct lens lens, uint32_t *end, int width, int wanted) {
  const struct loop *loop = lens.loop;
  GArray *rows = g_array_new(false, false, sizeof(struct row));
  g_array_set_clear_func(rows, clear_row);
  const char *bytes = (const char *)loop->output->data;
  while ((int)rows->len < wanted && (*end = end_within_strand(lens, *end)) > 0) {
    uint32_t start = *end - 1;
    while (start > 0 && bytes[start - 1] != '\n' &&
           (start % LONGEST_PIECE != 0 || *end - start < LONGEST_PIECE))
      start--;
    g_autofree char *line = text_printable(bytes + start, *end - start);
    g_autoptr(GPtrArray) pieces = text_wrap(line, width);
    const struct chunk *chunk =
        loop_chunk(loop, count_up_to(loop->chunks, offsetof(struct chunk, end), *end - 1));
    while (pieces->len > 0)
      g_array_append_vals(
          rows, &(struct row){g_ptr_array_steal_index(pieces, pieces->len - 1), chunk}, 1);
    *end = start;
  }
  return rows;
}

static void measure(struct lens lens, struct needs *needs) {
  lens.strand = NULL;
  g_autoptr(GArray) rows =
      last_rows(lens, &(uint32_t){length_before_report(lens)}, WIDEST_WANTED, MOST_MEASURED);
  for (guint i = 0; i < rows->len; i++)
    scene_need(&needs->panels[PANEL_OUTPUT], text_width(g_array_index(rows, struct row, i).text),
               (int)rows->len);
}

static struct extent width(const struct sizing *sizing) {
  int content = sizing->needs->panels[PANEL_OUTPUT].width + GUTTER + 3;
  return share_extent(18, MIN(content, 28), content);
}

static struct extent height(const struct sizing *sizing) {
  struct size size = sizing->needs->panels[PANEL_OUTPUT];
  int rows = size.height * (size.width + GUTTER + 2 > sizing->width ? 2 : 1);
  return share_extent(4, 2 + MIN(rows, 3), 2 + MIN(rows, MOST_MEASURED));
}

static void draw_row(struct scene *scene, const struct row *row, struct rectangle area) {
  struct lens lens = scene->lens;
  const struct occurrence *present = loop_occurrence(lens.loop, state_present_step(lens));
  bool is_fresh =
      row->chunk->moment >= (present->ended && present->ended < lens.at ? lens.at : present->begun);
  struct lens then = lens_at(lens, row->chunk->moment);
  uint32_t printer = state_running(then);
  bool is_error = row->chunk->fd == 2;
  grid_put(scene->grid, area.x, area.y, ROLE_ERROR | STYLE_BOLD, is_error ? '!' : ' ');
  grid_put(scene->grid, area.x + 1, area.y, printer ? chips_role(then, printer) : ROLE_ASIDE, U'▍');
  grid_text(scene->grid, area.x + GUTTER, area.y, area.width - GUTTER,
            (is_error ? ROLE_ERROR : ROLE_PLAIN) | (is_fresh ? STYLE_BOLD : 0), row->text);
  scene_link(scene, area, row->chunk->moment);
}

static void draw(struct scene *scene, struct rectangle area) {
  struct rectangle inside = scene_box(scene, area, "Output");
  uint32_t whole = state_output_length(scene->lens);
  uint32_t end = scene_is_enlarged(scene) ? whole : length_before_report(scene->lens);
  if (end < whole)
    grid_note(scene->grid, area, area.height - 1, "+ Node's report");
  if (whole == 0 && inside.height > 0)
    grid_text(scene->grid, inside.x + 1, inside.y, inside.width - 1, ROLE_ASIDE,
              lens_moment(scene->lens)->kind == MOMENT_EXIT ? "nothing" : "nothing yet");
  /* Short lines that would not all fit are set in columns. */
  struct size size = scene->needs->panels[PANEL_OUTPUT];
  int columns =
      size.height > inside.height && size.height < MOST_MEASURED && !scene->needs->is_guessed
          ? MAX(inside.width / (size.width + GUTTER + 1), 1)
          : 1;
  int room = columns * inside.height;
  inside.width /= columns;
  int wanted = room - MIN(scene->view->scroll[scene->panel], 0);
  g_autoptr(GArray) rows = last_rows(scene->lens, &end, inside.width - GUTTER, wanted);
  int count = (int)rows->len;
  int first = scene_scroll(scene, count - room, count - room);
  for (int i = 0; i < room && first + i < count; i++) {
    struct rectangle place = rectangle_row(inside, i % inside.height);
    place.x += i / inside.height * inside.width;
    draw_row(scene, &g_array_index(rows, struct row, count - 1 - first - i), place);
  }
  if ((first > 0 || end_within_strand(scene->lens, end) > 0) && area.width >= 22)
    grid_note(scene->grid, area, 0, "more above");
}

const struct panel output_panel = {measure, 0, width, height, draw};
