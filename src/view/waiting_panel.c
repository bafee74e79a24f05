/* What is scheduled but cannot run yet: timers with their bars, the pool's threads, and the rest.
 */
#include "model/pool.h"
#include "view/chips.h"
#include "words/text.h"

enum {
  MOST_MEASURED = 24,
  FAIR_BAR = 6,
  WANTED_BAR = 14,
  TIME_WIDTH = 7,
  JOINT = 2,
  MOST_THREADS_DRAWN = 8
};

enum group { GROUP_TIMERS, GROUP_POOL, GROUP_SYSTEM, GROUP_PROMISES, GROUP_COUNT };

static enum group group_of(const struct loop *loop, uint32_t id) {
  enum kind kind = loop_kind(loop, id);
  return state_is_timer(loop, id)            ? GROUP_TIMERS
         : kind == KIND_POOL                 ? GROUP_POOL
         : kind_queue(kind) == QUEUE_PROMISE ? GROUP_PROMISES
                                             : GROUP_SYSTEM;
}

static int count_headings(const struct loop *loop, const struct listing *waiting) {
  unsigned groups = 0;
  for (uint32_t i = 0; i < waiting->ids->len; i++)
    groups |= 1U << group_of(loop, listing_id(waiting, i));
  return __builtin_popcount(groups & ~(1U << GROUP_TIMERS));
}

static void measure(struct lens lens, struct needs *needs) {
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUES_ALL, MOST_MEASURED);
  int widest = 0;
  for (uint32_t i = 0; i < waiting.ids->len; i++) {
    uint32_t id = listing_id(&waiting, i);
    enum group group = group_of(lens.loop, id);
    int beside = group == GROUP_TIMERS ? FAIR_BAR + TIME_WIDTH + 1
                 : group == GROUP_POOL ? TIME_WIDTH + 2
                                       : 0;
    widest = MAX(widest, text_width(chips_name(lens, id).text) + CHIP_PADDING + beside);
  }
  scene_need(&needs->panels[PANEL_WAITING], widest,
             (int)waiting.ids->len + count_headings(lens.loop, &waiting));
}

static struct extent width(const struct sizing *sizing) {
  int joint = sizing->lens.level == LEVEL_PHASES ? 0 : JOINT;
  int content = sizing->needs->panels[PANEL_WAITING].width + 2 + joint;
  return share_extent(joint ? 21 : 18, MIN(content, 28),
                      content + (content > 20 ? WANTED_BAR - FAIR_BAR : 0));
}

static struct extent height(const struct sizing *sizing) {
  int rows = sizing->needs->panels[PANEL_WAITING].height;
  return share_extent(3, 2 + MIN(rows, 2), 2 + MIN(rows, 16));
}

static void draw_bar(struct grid *grid, struct rectangle area, unsigned style, double fraction) {
  int halves = (int)(CLAMP(fraction, 0, 1) * area.width * 2);
  grid_fill(grid, area, style, U'░');
  grid_fill(grid, (struct rectangle){area.x, area.y, halves / 2, 1}, style, U'█');
  if (halves % 2)
    grid_put(grid, area.x + halves / 2, area.y, style, U'▒');
}

static void draw_timer(struct scene *scene, uint32_t id, struct rectangle row, int name_width) {
  const struct loop *loop = scene->lens.loop;
  int64_t left_us =
      MAX(state_due_us(loop, id) - (int64_t)loop_time(loop, scene->lens.at) - scene->slept_us, 0);
  struct label left = left_us == 0        ? label_format("due")
                      : left_us >= 999500 ? label_format("%.1f s", (double)left_us / 1e6)
                                          : label_format("%s", text_duration(left_us).text);
  int room = row.width - 1 - name_width;
  if (room > text_width(left.text) || (room == text_width(left.text) && name_width <= 1))
    grid_text_at_right(scene->grid, row.x + name_width, row.y, room, ROLE_PLAIN, left.text);
  double delay_us = MAX(loop_occurrence(loop, id)->delay_ms, 1) * 1000.0;
  int bar = room - MAX(text_width(left.text) + 1, TIME_WIDTH);
  if (bar >= 2)
    draw_bar(scene->grid, (struct rectangle){row.x + name_width, row.y, bar, 1},
             chips_role(scene->lens, id), 1 - (double)left_us / delay_us);
}

static void draw_pool_job(struct scene *scene, uint32_t id, struct rectangle row, int name_width) {
  enum pool_stage stage = pool_stage_of(scene->lens, id);
  if (stage == POOL_THROUGH || scene->lens.loop->pool_threads == 0)
    return;
  bool has_thread = stage == POOL_WORKS;
  const char *words = has_thread ? "● works" : "queued";
  int room = row.width - 1 - name_width;
  unsigned style = has_thread ? ROLE_POLL : ROLE_ASIDE;
  if (room >= text_width(words))
    grid_text_at_right(scene->grid, row.x + name_width, row.y, room, style, words);
  else
    grid_put(scene->grid, row.x + row.width - 1, row.y, style, has_thread ? U'●' : U'○');
}

static void draw_heading(struct scene *scene, enum group group, struct rectangle row) {
  static const char *const headings[GROUP_COUNT] = {"", "thread pool", "on the system",
                                                    "on promises"};
  int used =
      1 + grid_text(scene->grid, row.x + 1, row.y, row.width - 1, ROLE_ASIDE, headings[group]);
  int threads = group == GROUP_POOL ? (int)MIN(scene->lens.loop->pool_threads, 1024) : 0;
  int busy = threads ? MIN((int)pool_count_jobs(scene->lens), threads) : 0;
  if (threads > MOST_THREADS_DRAWN)
    grid_text(scene->grid, row.x + used, row.y, row.width - used, ROLE_POLL,
              label_format(" %d/%d", busy, threads).text);
  for (int i = 0; threads <= MOST_THREADS_DRAWN && i < threads && used + 1 + i < row.width; i++)
    grid_put(scene->grid, row.x + used + 1 + i, row.y, i < busy ? ROLE_POLL : ROLE_ASIDE,
             i < busy ? U'●' : U'○');
}

static int width_of_names(struct lens lens, const struct listing *waiting, enum group group,
                          int room) {
  int widest = 0;
  for (uint32_t i = 0; i < waiting->ids->len; i++)
    if (group_of(lens.loop, listing_id(waiting, i)) == group)
      widest =
          MAX(widest, text_width(chips_name(lens, listing_id(waiting, i)).text) + CHIP_PADDING);
  return MIN(widest, room);
}

/* Returns how many it has passed. `y` is -1 for each row that is scrolled away. */
static uint32_t draw_group(struct scene *scene, const struct listing *waiting, enum group group,
                           struct rectangle inside, int *y, bool has_heading, bool has_bar_below) {
  int names = width_of_names(scene->lens, waiting, group,
                             inside.width - (group == GROUP_POOL) -
                                 (group == GROUP_TIMERS && !has_bar_below ? TIME_WIDTH + 1 : 0));
  uint32_t passed = 0;
  for (uint32_t i = 0; i < waiting->ids->len && *y < inside.height; i++) {
    uint32_t id = listing_id(waiting, i);
    if (group_of(scene->lens.loop, id) != group)
      continue;
    if (passed++ == 0 && has_heading && (*y)++ >= 0)
      draw_heading(scene, group, rectangle_row(inside, *y - 1));
    if ((*y)++ < 0)
      continue;
    struct rectangle row = rectangle_row(inside, *y - 1);
    chips_place(scene, id, (struct rectangle){row.x, row.y, names, 1}, STYLE_BOLD);
    if (group == GROUP_TIMERS && has_bar_below)
      draw_timer(scene, id, rectangle_row(inside, (*y)++), 1);
    else if (group == GROUP_TIMERS)
      draw_timer(scene, id, row, names);
    else if (group == GROUP_POOL)
      draw_pool_job(scene, id, row, names);
  }
  return passed;
}

static void draw(struct scene *scene, struct rectangle area) {
  bool is_classic = scene->lens.level != LEVEL_PHASES;
  if (is_classic && !scene_is_enlarged(scene)) {
    grid_text(scene->grid, area.x, area.y + area.height / 2, JOINT, ROLE_BORDER, "─▶");
    area.x += JOINT;
    area.width -= JOINT;
  }
  bool has_apis = is_classic && scene->lens.loop->runtime == RUNTIME_NODE;
  struct rectangle inside = scene_box(scene, area, has_apis ? "Web / Node APIs" : "Waiting");
  scene->landmarks.waiting = (struct point){inside.x, inside.y + MAX(inside.height - 1, 0)};
  int most = MAX(scene->view->scroll[scene->panel], 0) + inside.height + 1;
  g_auto(listing_t) waiting = queues_waiting(scene->lens, QUEUES_ALL, (uint32_t)most);
  int rows = (int)waiting.total + count_headings(scene->lens.loop, &waiting);
  bool has_headings = rows <= inside.height;
  /* In a tall, narrow panel a timer's bar goes under its name. */
  struct size size = scene->needs->panels[PANEL_WAITING];
  bool has_bars_below = 2 * MAX(size.height, rows) <= inside.height &&
                        size.width + WANTED_BAR - FAIR_BAR > inside.width;
  int y = -scene_scroll(scene, 0, (int)waiting.total - inside.height);
  uint32_t passed = 0;
  for (enum group group = 0; group < GROUP_COUNT; group++)
    passed += draw_group(scene, &waiting, group, inside, &y, has_headings && group != GROUP_TIMERS,
                         has_bars_below);
  if (passed < waiting.total)
    grid_note(
        scene->grid, area, area.height - 1,
        label_format("%u%s more", waiting.total - passed, waiting.has_more_than_total ? "+" : "")
            .text);
}

const struct panel waiting_panel = {measure, AT_MOMENT(SCHEDULE), width, height, draw};
