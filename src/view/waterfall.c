#include "view/waterfall.h"

#include "model/navigate.h"
#include "model/strand.h"
#include "view/chips.h"
#include "words/text.h"

enum { MARK_WIDTH = 2, NARROWEST_SCALE = 8 };

/* Times, laid along some columns. */
struct scale {
  int x, width;
  int64_t start_us, end_us;
};

static int column_of(const struct scale *scale, int64_t us) {
  double fraction =
      (double)(us - scale->start_us) / (double)MAX(scale->end_us - scale->start_us, 1);
  return scale->x + (int)(CLAMP(fraction, 0, 1) * (scale->width - 1));
}

static int64_t time_at(const struct loop *loop, uint32_t moment) {
  return (int64_t)loop_time(loop, moment);
}

static void draw_step(struct scene *scene, uint32_t id, struct rectangle row,
                      const struct scale *scale) {
  struct lens lens = scene->goal;
  const struct occurrence *step = loop_occurrence(lens.loop, id);
  uint32_t asked = loop_occurrence(lens.loop, state_first_trip(lens.loop, id))->scheduled;
  bool is_ahead = step->begun > lens.at;
  unsigned role = is_ahead ? ROLE_BORDER : chips_role(lens, id);
  grid_text(scene->grid, row.x + MARK_WIDTH, row.y, scale->x - row.x - MARK_WIDTH - 1,
            is_ahead ? ROLE_ASIDE : role | STYLE_BOLD, label_of_step(lens.loop, id).text);
  int from = column_of(scale, time_at(lens.loop, asked));
  int begun = column_of(scale, time_at(lens.loop, step->begun));
  int ended = column_of(scale, (int64_t)state_end_us(lens.loop, id));
  grid_fill(scene->grid, (struct rectangle){from, row.y, begun - from, 1}, role, U'░');
  grid_fill(scene->grid, (struct rectangle){begun, row.y, ended - begun + 1, 1}, role, U'█');
  struct duration_text wait =
      text_duration(time_at(lens.loop, step->begun) - time_at(lens.loop, asked));
  int room = text_width(wait.text);
  if (begun - from > 1 && ended + 2 + room <= scale->x + scale->width)
    grid_text(scene->grid, ended + 2, row.y, room, ROLE_ASIDE, wait.text);
  else if (begun - from > 1 && from - 1 - room >= scale->x)
    grid_text(scene->grid, from - 1 - room, row.y, room, ROLE_ASIDE, wait.text);
  scene_link(scene, row, step->ended ? step->ended : step->begun);
}

static void draw_axis(struct scene *scene, const struct scale *scale, int y) {
  struct label start = label_format("┴ %s ", text_duration(scale->start_us).text);
  struct label end = label_format(" +%s ┴", text_duration(scale->end_us - scale->start_us).text);
  grid_fill(scene->grid, (struct rectangle){scale->x, y, scale->width, 1}, ROLE_BORDER, U'─');
  int used = grid_text(scene->grid, scale->x, y, scale->width, ROLE_ASIDE, start.text);
  if (used + text_width(end.text) <= scale->width)
    grid_text_at_right(scene->grid, scale->x, y, scale->width, ROLE_ASIDE, end.text);
}

void waterfall_draw(struct scene *scene, struct rectangle area) {
  struct lens lens = scene->goal;
  const GArray *steps = lens.strand->steps;
  struct rectangle inside = scene_box(
      scene, area,
      label_format("Timeline: only %s", label_of_step(lens.loop, lens.strand->root).text).text);
  int begun = (int)navigate_steps_begun(lens);
  int count = scene->view->hides_outcome ? begun : (int)steps->len;
  int rows = MIN(inside.height - 1, count);
  if (rows < 1 || inside.width < 2 * NARROWEST_SCALE)
    return;
  int first = scene_scroll(scene, begun - 1 - rows / 2, count - rows);
  int names = 0;
  for (int i = first; i < first + rows; i++)
    names =
        MAX(names, text_width(label_of_step(lens.loop, state_step_id(steps, (uint32_t)i)).text));
  names = MIN(MARK_WIDTH + names + 1, inside.width * 2 / 5);
  /* The scale is that of the rows in sight, from the end of the step before them. */
  uint32_t before = state_step_id(steps, (uint32_t)MAX(first - 1, 0));
  struct scale scale = {
      inside.x + names, inside.width - names - 1,
      time_at(lens.loop, loop_occurrence(lens.loop, before)->begun),
      (int64_t)state_end_us(lens.loop, state_step_id(steps, (uint32_t)(first + rows - 1)))};
  for (int row = 0; row < rows; row++) {
    draw_step(scene, state_step_id(steps, (uint32_t)(first + row)), rectangle_row(inside, row),
              &scale);
    if (first + row == begun - 1)
      grid_put(scene->grid, inside.x, inside.y + row, STYLE_BOLD, U'▶');
  }
  draw_axis(scene, &scale, inside.y + rows);
  if (first > 0)
    grid_note(scene->grid, area, 0, label_format("%d earlier", first).text);
  grid_note(scene->grid, area, area.height - 1,
            first + rows < count ? label_format("%d later", count - first - rows).text
                                 : "░ waits  █ runs");
}
