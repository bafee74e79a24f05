/* The steps so far, each a chip in its queue's lane after a dotted line for its wait. What lies
 * ahead is only counted, on the axis. A tall panel takes several bands. */
#include "view/bands.h"
#include "view/chips.h"
#include "view/overview.h"
#include "view/waterfall.h"
#include "words/text.h"

enum {
  AHEAD_WIDTH = 4,
  ROOM_AHEAD = 3 * AHEAD_WIDTH,
  MOST_MOMENTS_BACK = 200,
  SHORTEST_SLEEP_US = 900,
  MOST_MEASURED = 24,
  MOST_BANDS = 16,
  MOST_LOOPS_MEASURED = 6,
  ROWS_KEPT_FOR_LANES = 3
};

/* A recap may squeeze its chips, rather than lose their names. */
enum { LOOSE = G_MAXINT / 2, LONGEST_SQUEEZED = 32, SHORTEST_SQUEEZED = 5 };

struct item {
  uint32_t id;
  struct label name, sleep; /* that came just before it; or "" */
  int gap, width;           /* for the sleep, and for both */
  int after;
};

static int64_t sleep_before(struct lens lens, uint32_t index) {
  const GArray *steps = state_steps(lens);
  uint32_t begun = loop_occurrence(lens.loop, state_step_id(steps, index))->begun;
  uint32_t since = loop_occurrence(lens.loop, state_step_id(steps, index - 1))->begun;
  int64_t slept = 0;
  if (begun - since > MOST_MOMENTS_BACK &&
      loop_time(lens.loop, begun) - loop_time(lens.loop, since) < SHORTEST_SLEEP_US)
    return 0;
  uint32_t start = MAX(since, loop_occurrence(lens.loop, state_step_id(steps, index - 1))->ended);
  for (uint32_t at = start; at < begun && begun - start <= MOST_MOMENTS_BACK; at++)
    if (loop_moment(lens.loop, at)->kind == MOMENT_WAIT)
      slept += (int64_t)(loop_time(lens.loop, at + 1) - loop_time(lens.loop, at));
  return slept;
}

static struct item item_at(struct lens lens, uint32_t index, int room, int squeeze) {
  struct item item = {.id = state_step_id(state_steps(lens), index)};
  item.name = label_of_step(lens.loop, item.id);
  item.width = MIN(text_width(item.name.text) + CHIP_PADDING, room);
  if (squeeze != LOOSE) {
    item.width = MIN(text_width(item.name.text) + 1, MIN(squeeze, room));
    return item;
  }
  item.after = CHIP_GAP;
  int64_t slept = sleep_before(lens, index);
  if (slept >= SHORTEST_SLEEP_US)
    item.sleep = label_format("asleep %s", text_duration(slept).text);
  item.gap = *item.sleep.text && item.width + text_width(item.sleep.text) + 2 <= room
                 ? text_width(item.sleep.text) + 2
                 : 0;
  item.width += item.gap;
  return item;
}

/* The first step from which the chips reach the present one within the bands. */
static uint32_t first_to_fit(struct lens lens, int width, int bands, int squeeze) {
  uint32_t index = state_steps_begun(lens);
  int used = (int)MIN((state_steps(lens)->len - index) * (uint64_t)AHEAD_WIDTH,
                      (unsigned)MIN(ROOM_AHEAD, width / 4));
  for (; index > 0; index--) {
    struct item item = item_at(lens, index - 1, width, squeeze);
    int wanted = item.width;
    if (used + wanted > width && index < state_steps_begun(lens) && --bands == 0)
      break;
    used = (used + wanted > width ? 0 : used) + wanted + item.after;
  }
  return index;
}

static void measure(struct lens lens, struct needs *needs) {
  int width = 0;
  for (uint32_t i = 0; i < MIN(state_steps(lens)->len, MOST_MEASURED); i++)
    width += item_at(lens, i, LOOSE, LOOSE).width + CHIP_GAP;
  scene_need(&needs->panels[PANEL_TIMELINE], width, lanes_of(lens, QUEUE_COUNT).count);
}

static struct extent width(const struct sizing *sizing) {
  return share_extent(24, 24, MIN(sizing->needs->panels[PANEL_TIMELINE].width + 14, 160));
}

static struct extent height(const struct sizing *sizing) {
  int lanes = sizing->needs->panels[PANEL_TIMELINE].height;
  if (sizing->lens.level != LEVEL_PHASES)
    lanes = sizing->needs->is_guessed ? 3 : lanes_of(sizing->lens, QUEUE_COUNT).count;
  lanes = MAX(lanes, 2);
  int bands = MIN(bands_count(sizing->lens.loop), MOST_LOOPS_MEASURED);
  return share_extent(lanes + 3, lanes + 3 + bands, lanes + 3 + bands);
}

static void draw_names(struct scene *scene, const struct lanes *lanes, struct point top) {
  for (int row = 0; row < lanes->count; row++) {
    unsigned queues = lanes->each[row].queues;
    bool is_one_queue = (queues & (queues - 1)) == 0;
    grid_text(scene->grid, top.x + 1, top.y + row, lanes_name_width(lanes),
              (is_one_queue ? style_of_queue((enum queue)g_bit_nth_lsf(queues, -1)) : ROLE_PLAIN) |
                  STYLE_BOLD,
              lanes->each[row].name);
  }
}

/* One band, as it is drawn from left to right. */
struct band {
  struct rectangle area;
  int used, axis_used;
  uint32_t first; /* step */
  int ends[256];  /* the column after each of its chips */
  int count;
};

static void draw_wait(struct scene *scene, const struct band *band, const struct item *item,
                      struct point chip) {
  struct lens lens = scene->goal;
  uint32_t scheduled = loop_occurrence(lens.loop, state_first_trip(lens.loop, item->id))->scheduled;
  uint32_t since = state_steps_begun(lens_at(lens, scheduled));
  int from = since > band->first && (int)(since - band->first) <= band->count
                 ? band->ends[since - band->first - 1]
                 : band->area.x;
  for (int x = from;
       x < chip.x && since > 0 && (int)(since - MIN(since, band->first)) <= band->count; x++)
    if (grid_cell(scene->grid, x, chip.y)->character == ' ' &&
        grid_cell(scene->grid, x, chip.y)->style == ROLE_PLAIN)
      grid_put(scene->grid, x, chip.y, chips_role(lens, item->id), U'·');
  if (item->gap)
    grid_text(scene->grid, chip.x - item->gap + 1, chip.y, item->gap - 2, ROLE_ASIDE,
              item->sleep.text);
}

static void draw_turn(struct scene *scene, struct band *band, uint32_t index, int x) {
  struct lens lens = scene->goal;
  const GArray *steps = state_steps(lens);
  uint32_t turn =
      state_turn(lens_at(lens, loop_occurrence(lens.loop, state_step_id(steps, index))->begun));
  uint32_t before =
      state_turn(lens_at(lens, loop_occurrence(lens.loop, state_step_id(steps, index - 1))->begun));
  struct label words = label_format("┴ %u ", turn);
  int y = band->area.y + band->area.height - 1;
  if (turn == before || x < band->axis_used)
    return;
  bool fits = x + text_width(words.text) <= band->area.x + band->area.width;
  band->axis_used =
      x + grid_text(scene->grid, x, y, band->area.width, ROLE_ASIDE, fits ? words.text : "┴");
}

static void draw_item(struct scene *scene, const struct lanes *lanes, struct band *band,
                      uint32_t index, const struct item *item) {
  const struct occurrence *step = loop_occurrence(scene->goal.loop, item->id);
  struct point at = {band->area.x + band->used + item->gap,
                     band->area.y + lanes_row(lanes, step->queue)};
  struct chip chip = {item->id,
                      {at.x, at.y, item->width - item->gap, 1},
                      chips_role(scene->goal, item->id) | STYLE_SOLID,
                      item->name,
                      0};
  /* Squeezed chips of one lane would read as one. */
  int gap = band->used > 0 && (grid_cell(scene->grid, at.x - 1, at.y)->style & STYLE_SOLID) != 0;
  chip.area.x += gap;
  chip.area.width -= gap;
  draw_wait(scene, band, item, at);
  chips_draw(scene->grid, &chip);
  draw_turn(scene, band, index, at.x);
  scene_link(scene, chip.area, step->ended ? step->ended : step->begun);
  band->used += item->width + item->after;
  band->ends[band->count++] = chip.area.x + chip.area.width;
}

static void draw_ahead(struct scene *scene, const struct band *band) {
  struct lens lens = scene->goal;
  int y = band->area.y + band->area.height - 1;
  int x = MAX(band->area.x + band->used, band->axis_used);
  if (band->count > 0)
    grid_put(scene->grid,
             MIN(MAX(band->ends[band->count - 1] - 1, band->axis_used),
                 band->area.x + band->area.width - 1),
             y, STYLE_BOLD, U'▲');
  x += x == band->axis_used;
  for (uint32_t i = state_steps_begun(lens);
       i < state_steps(lens)->len && x + AHEAD_WIDTH <= band->area.x + band->area.width &&
       !scene->view->hides_outcome;
       i++, x += AHEAD_WIDTH) {
    struct rectangle place = {x + 1, y, AHEAD_WIDTH - 1, 1};
    grid_fill(scene->grid, place, ROLE_BORDER, U'░');
    scene_link(scene, place,
               loop_occurrence(lens.loop, state_step_id(state_steps(lens), i))->ended);
  }
}

static void draw_chips(struct scene *scene, const struct lanes *lanes, struct rectangle inside,
                       uint32_t index, int squeeze) {
  int names = lanes_name_width(lanes);
  struct rectangle area = {inside.x + names, inside.y, inside.width - names, lanes->count + 1};
  uint32_t end = state_steps_begun(scene->goal);
  for (; area.y + area.height <= inside.y + inside.height; area.y += area.height) {
    struct band band = {.area = area, .first = index};
    draw_names(scene, lanes, (struct point){inside.x, area.y});
    grid_text(scene->grid, inside.x + 1, area.y + lanes->count, names, ROLE_ASIDE, "turn");
    grid_fill(scene->grid, rectangle_row(area, lanes->count), ROLE_BORDER, U'─');
    for (struct item item;
         index < end && band.count < (int)G_N_ELEMENTS(band.ends) &&
         band.used + (item = item_at(scene->goal, index, area.width, squeeze)).width <= area.width;
         index++)
      draw_item(scene, lanes, &band, index, &item);
    if (index == end) {
      draw_ahead(scene, &band);
      return;
    }
  }
}

static void draw(struct scene *scene, struct rectangle area) {
  struct lens lens = scene->goal;
  if (lens.strand) {
    waterfall_draw(scene, area);
    return;
  }
  bool is_recap = lens_moment(lens)->kind == MOMENT_EXIT;
  struct rectangle inside =
      scene_box(scene, area, is_recap ? "Timeline: the whole run" : "Timeline");
  int loops =
      MIN(bands_count(lens.loop),
          inside.height - MAX(ROWS_KEPT_FOR_LANES,
                              MIN(inside.height / 2, lanes_of(lens, QUEUE_COUNT).count + 1)));
  if (loops > 1 && !scene->view->hides_outcome) {
    inside.height -= loops;
    bands_draw(scene, (struct rectangle){inside.x, inside.y + inside.height, inside.width, loops});
  }
  struct lanes lanes = lanes_of(lens, inside.height - 1);
  int names = lanes_name_width(&lanes);
  int columns = inside.width - names;
  if (inside.height < 2 || columns < AHEAD_WIDTH)
    return;
  int widest = overview_widest_zoom(lens, columns);
  int *zoom = &scene->view->zoom;
  int bands = MIN(inside.height / (lanes.count + 1), MOST_BANDS);
  int squeeze = LOOSE;
  uint32_t first = first_to_fit(lens, columns, bands, squeeze);
  bool may_squeeze =
      is_recap && (int64_t)state_steps(lens)->len * SHORTEST_SQUEEZED <= (int64_t)columns * bands;
  while (may_squeeze && first > 0 && squeeze > SHORTEST_SQUEEZED)
    first = first_to_fit(lens, columns, bands, squeeze = MIN(squeeze - 1, LONGEST_SQUEEZED));
  /* A run that has ended is shown whole, and zoomed into from there. */
  int natural = is_recap && first > 0 ? widest : 0;
  *zoom = CLAMP(*zoom, -natural, widest - natural);
  if (natural + *zoom == 0) {
    draw_chips(scene, &lanes, inside, first, squeeze);
    if (first > 0)
      grid_note(scene->grid, area, 0, label_format("%u earlier", first).text);
    return;
  }
  draw_names(scene, &lanes, (struct point){inside.x, inside.y});
  struct label span = overview_draw(
      scene, &lanes, (struct rectangle){inside.x + names, inside.y, columns, lanes.count + 1},
      natural + *zoom);
  grid_note(scene->grid, area, area.height - 1, span.text);
}

const struct panel timeline_panel = {measure, 0, width, height, draw};
