#include "view/ring.h"

#include "view/chips.h"

enum { TOP, MIDDLE, BOTTOM, ROWS };
enum { MOST_IN_A_ROW = 4, JOINT = 2, MARGIN = 3, MIDDLE_MARGIN = 4 };

struct row {
  enum queue queues[MOST_IN_A_ROW];
  int count, margin;
  int widths[MOST_IN_A_ROW];
};

static bool has_idle_and_prepare(const struct needs *needs) {
  return needs->queues[QUEUE_IDLE].count > 0 || needs->queues[QUEUE_PREPARE].count > 0;
}

/* From left to right. The loop goes clockwise. */
static struct row row_of(const struct needs *needs, int number) {
  static const struct row rows[ROWS] = {
      [TOP] = {{QUEUE_TIMERS, QUEUE_PENDING, QUEUE_IDLE, QUEUE_PREPARE}, 4, MARGIN, {0}},
      [MIDDLE] = {{QUEUE_NEXT_TICK, QUEUE_PROMISE}, 2, MIDDLE_MARGIN, {0}},
      [BOTTOM] = {{QUEUE_CLOSE, QUEUE_CHECK, QUEUE_POLL}, 3, MARGIN, {0}}};
  struct row row = rows[number];
  row.count -= number == TOP && !has_idle_and_prepare(needs);
  return row;
}

static int trimmings_of(const struct row *row) {
  return 2 * row->margin + (row->count - 1) * JOINT;
}

static struct extent box_width(const struct needs *needs, enum queue queue) {
  struct extent extent = chips_box_width(&needs->queues[queue], queue_name(queue));
  bool has_words = queue == QUEUE_TIMERS || queue == QUEUE_POLL;
  return has_words ? share_extent(extent.least + 3, extent.fair, extent.wanted) : extent;
}

static struct row row_in(const struct needs *needs, int number, int width) {
  struct row row = row_of(needs, number);
  struct extent extents[MOST_IN_A_ROW];
  for (int i = 0; i < row.count; i++)
    extents[i] = box_width(needs, row.queues[i]);
  share_out(extents, row.count, 0, width - trimmings_of(&row), row.widths);
  return row;
}

struct extent ring_width(const struct needs *needs) {
  struct extent ring = {RING_LEAST_WIDTH, 0, 0};
  for (int number = 0; number < ROWS; number++) {
    struct row row = row_of(needs, number);
    struct extent sum = {trimmings_of(&row), trimmings_of(&row), trimmings_of(&row)};
    for (int i = 0; i < row.count; i++) {
      struct extent box = box_width(needs, row.queues[i]);
      sum = (struct extent){sum.least + box.least, sum.fair + box.fair, sum.wanted + box.wanted};
    }
    ring = (struct extent){MAX(ring.least, sum.least), MAX(ring.fair, sum.fair),
                           MAX(ring.wanted, sum.wanted)};
  }
  return share_extent(ring.least, ring.fair, ring.wanted);
}

static struct extent row_height(const struct needs *needs, const struct row *row) {
  struct extent height = {0};
  for (int i = 0; i < row->count; i++) {
    struct extent box = chips_box_height(&needs->queues[row->queues[i]], row->widths[i]);
    height = box.wanted > height.wanted ? box : height;
  }
  return height;
}

struct extent ring_height(const struct needs *needs, int width) {
  int wanted = 0;
  for (int number = 0; number < ROWS; number++) {
    struct row row = row_in(needs, number, width);
    wanted += row_height(needs, &row).wanted;
  }
  return share_extent(RING_LEAST_HEIGHT, RING_LEAST_HEIGHT, wanted);
}

/* What an empty box has to say, or NULL. */
static const char *words_for(struct lens lens, enum queue queue) {
  const struct moment *moment = lens_moment(lens);
  uint32_t running = state_running(lens);
  if (state_shows(lens, running) && loop_occurrence(lens.loop, running)->queue == queue)
    return "running";
  if (queue == QUEUE_POLL && moment->kind == MOMENT_WAIT)
    return "asleep";
  if (queue == QUEUE_TIMERS && (moment->phase == PHASE_MAIN || moment->phase == PHASE_EXIT))
    return moment->phase == PHASE_MAIN ? "not started" : "stopped";
  return NULL;
}

static void draw_box(struct scene *scene, enum queue queue, struct rectangle area) {
  enum phase phase = lens_moment(scene->lens)->phase;
  bool stands_for_two = queue == QUEUE_IDLE && !has_idle_and_prepare(scene->needs);
  unsigned queues = QUEUE_SET(queue) | (stands_for_two ? QUEUE_SET(QUEUE_PREPARE) : 0);
  bool is_present = phase != PHASE_EXIT && (queues & QUEUE_SET(phase));
  const char *words = words_for(scene->lens, queue);
  bool is_running = g_strcmp0(words, "running") == 0;
  unsigned role = style_of_queue(queue);
  struct rectangle inside = {area.x + 1, area.y + 1, area.width - 2, area.height - 2};
  g_auto(listing_t) head = queues_ready(scene->lens, queues, 1);
  grid_box(scene->grid, area, queue_name(queue),
           (struct border){is_present || is_running || head.total ? role : ROLE_BORDER,
                           role | (is_present ? STYLE_SOLID : STYLE_BOLD), is_present});
  /* The solid title is placed too, so that no chip flies over it. */
  struct chip title = {.area = {inside.x, area.y,
                                MIN((int)strlen(queue_name(queue)) + CHIP_PADDING, inside.width),
                                1},
                       .style = role | STYLE_SOLID,
                       .name = label_format("%s", queue_name(queue))};
  if (is_present)
    g_array_append_val(scene->chips, title);
  if (chips_flow_queue(scene, queues, inside) == 0 && words) {
    int indent = inside.width > (int)strlen(words);
    grid_text(scene->grid, inside.x + indent, inside.y, inside.width - indent,
              is_present || is_running ? role : ROLE_ASIDE, words);
  }
}

static unsigned track_style(const struct scene *scene) {
  return scene->view->focus == scene->panel ? STYLE_BOLD : ROLE_BORDER;
}

/* `◇` marks the way into the phase with which a turn starts. */
static const char *joint_into(const struct loop *loop, enum queue queue) {
  enum queue first = loop->start_flags & START_TIMERS_LAST ? QUEUE_PENDING : QUEUE_TIMERS;
  return loop->runtime_version && queue == first ? "◇▶" : "─▶";
}

static void draw_row(struct scene *scene, int number, const struct row *row,
                     struct rectangle area) {
  int x = area.x + row->margin;
  for (int i = 0; i < row->count; x += row->widths[i++] + JOINT) {
    draw_box(scene, row->queues[i], (struct rectangle){x, area.y, row->widths[i], area.height});
    if (number == TOP)
      grid_text(scene->grid, x - JOINT, area.y + 1, JOINT, track_style(scene),
                joint_into(scene->lens.loop, row->queues[i]));
    else if (number == BOTTOM)
      grid_text(scene->grid, x + row->widths[i], area.y + 1, JOINT, track_style(scene), "◀─");
  }
}

static void draw_track(struct scene *scene, struct rectangle area, int top, int bottom) {
  unsigned style = track_style(scene);
  int right = area.x + area.width - 1;
  grid_fill(scene->grid, (struct rectangle){area.x, top, 1, bottom - top}, style, U'│');
  grid_fill(scene->grid, (struct rectangle){right, top, 1, bottom - top}, style, U'│');
  grid_put(scene->grid, area.x, top, style, U'╭');
  grid_text(scene->grid, right - JOINT, top, MARGIN, style, "──╮");
  grid_put(scene->grid, right, bottom, style, U'╯');
  grid_text(scene->grid, area.x, bottom, MARGIN, style, "╰──");
  grid_put(scene->grid, area.x, (top + bottom) / 2, style, U'▲');
  grid_put(scene->grid, right, (top + bottom) / 2, style, U'▼');
}

void ring_draw(struct scene *scene, struct rectangle area) {
  struct row rows[ROWS];
  struct extent extents[ROWS];
  int heights[ROWS];
  for (int number = 0; number < ROWS; number++) {
    rows[number] = row_in(scene->needs, number, area.width);
    extents[number] = row_height(scene->needs, &rows[number]);
  }
  share_out(extents, ROWS, ~0U, area.height, heights);
  /* Rows to spare go to all three alike, and then between them. */
  int spare = area.height - heights[TOP] - heights[MIDDLE] - heights[BOTTOM];
  for (int number = 0; number < ROWS; number++)
    heights[number] += spare / ROWS;
  heights[MIDDLE] += spare % ROWS == 1;
  int tops[ROWS] = {area.y, area.y + heights[TOP] + spare % ROWS / 2,
                    area.y + area.height - heights[BOTTOM]};
  draw_track(scene, area, tops[TOP] + 1, tops[BOTTOM] + 1);
  for (int number = 0; number < ROWS; number++)
    draw_row(scene, number, &rows[number],
             (struct rectangle){area.x, tops[number], area.width, heights[number]});
}
