#include "view/overview.h"

#include "base/sorted.h"
#include "view/chips.h"
#include "words/text.h"

enum { ZOOM_FACTOR = 4, LONG_STEP_US = 10000, MOST_LONG_STEPS_TRIED = 16 };

/* Steps, by their indices. */
struct span {
  uint32_t first, end;
};

static struct span span_of_column(struct span whole, int column, int columns) {
  uint64_t count = whole.end - whole.first;
  uint32_t first = whole.first + (uint32_t)(count * (unsigned)column / (unsigned)columns);
  return (struct span){
      first,
      MAX(whole.first + (uint32_t)(count * (unsigned)(column + 1) / (unsigned)columns), first + 1)};
}

static const struct occurrence *step_at(struct lens lens, uint32_t index) {
  return loop_occurrence(lens.loop, state_step_id(state_steps(lens), index));
}

static void link_step(struct scene *scene, struct rectangle area, uint32_t index) {
  const struct occurrence *step = step_at(scene->goal, index);
  scene_link(scene, area, step->ended ? step->ended : step->begun);
}

void overview_draw_strip(struct scene *scene, struct rectangle area) {
  struct lens lens = scene->goal;
  struct span whole = {0, state_steps(lens)->len};
  uint32_t begun = state_steps_begun(lens);
  int mark = whole.end ? (int)((uint64_t)begun * (unsigned)(area.width - 1) / whole.end) : 0;
  for (int x = 0; x < area.width; x++) {
    uint32_t index = span_of_column(whole, MAX(x - 1, 0), area.width - 1).first;
    uint32_t id = state_step_id(state_steps(lens), MIN(index, begun - 1));
    grid_put(scene->grid, area.x + x, area.y,
             x == mark  ? STYLE_BOLD
             : x < mark ? chips_role(lens, id)
                        : ROLE_BORDER,
             x == mark  ? U'●'
             : x < mark ? U'━'
                        : U'─');
    link_step(scene, (struct rectangle){area.x + x, area.y, 1, 1}, index);
  }
}

static uint64_t steps_at_zoom(int zoom, int columns) {
  uint64_t count = (unsigned)MAX(columns / 2, 1);
  while (--zoom > 0)
    count *= ZOOM_FACTOR;
  return count;
}

int overview_widest_zoom(struct lens lens, int columns) {
  int zoom = 1;
  while (steps_at_zoom(zoom, columns) < state_steps(lens)->len)
    zoom++;
  return zoom;
}

static uint32_t count_between(const GArray *moments, size_t key_offset, uint32_t first,
                              uint32_t last) {
  return count_up_to(moments, key_offset, last) - count_up_to(moments, key_offset, first - 1);
}

static bool has_long_step(const struct loop *loop, uint32_t first, uint32_t last) {
  uint32_t slowest = loop_occurrence(loop, loop->slowest_step)->begun;
  if (slowest >= first && slowest <= last &&
      state_duration_us(loop, loop->slowest_step) >= LONG_STEP_US)
    return true;
  uint32_t index = count_up_to(loop->long_steps, offsetof(struct step_start, begun), first - 1);
  for (uint32_t id, tried = 0;
       tried < MOST_LONG_STEPS_TRIED && (id = state_step_id(loop->long_steps, index + tried)) != 0;
       tried++)
    if (loop_occurrence(loop, id)->begun <= last && loop_occurrence(loop, id)->is_users &&
        state_duration_us(loop, id) >= LONG_STEP_US)
      return true;
  return false;
}

/* Each lane's share of the steps, as the height of a block. */
static void draw_column(struct scene *scene, const struct lanes *lanes, struct span steps,
                        struct point top) {
  static const gunichar blocks[] = U"▂▄▆█";
  const struct loop *loop = scene->goal.loop;
  uint32_t first = step_at(scene->goal, steps.first)->begun;
  uint32_t last = step_at(scene->goal, steps.end - 1)->begun;
  for (int row = 0; row < lanes->count; row++) {
    uint32_t total = 0;
    uint32_t most = 0;
    enum queue commonest = QUEUE_MAIN;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
      uint32_t count = lanes->each[row].queues & QUEUE_SET(queue)
                           ? count_between(loop->lanes[queue], 0, first, last)
                           : 0;
      total += count;
      commonest = count > most ? queue : commonest;
      most = MAX(most, count);
    }
    if (total > 0)
      grid_put(scene->grid, top.x, top.y + row, style_of_queue(commonest),
               blocks[MIN((uint64_t)total * 3 / (steps.end - steps.first), 3)]);
  }
  bool is_long = has_long_step(loop, first, last);
  grid_put(scene->grid, top.x, top.y + lanes->count,
           is_long ? ROLE_ERROR | STYLE_BOLD : ROLE_BORDER, is_long ? U'◆' : U'─');
}

struct label overview_draw(struct scene *scene, const struct lanes *lanes, struct rectangle area,
                           int zoom) {
  struct lens lens = scene->goal;
  uint32_t total = state_steps(lens)->len;
  uint32_t begun = state_steps_begun(lens);
  uint32_t count = (uint32_t)MAX(MIN(steps_at_zoom(zoom, area.width), total), 1);
  uint32_t first = MIN((MAX(begun, 1) - 1) / count * count, MAX(total, count) - count);
  struct span whole = {first, first + count};
  int mark = -1;
  for (int x = 0; x < area.width; x++) {
    struct span steps = span_of_column(whole, x, area.width);
    link_step(scene, (struct rectangle){area.x + x, area.y, 1, area.height}, steps.first);
    mark = steps.first < begun ? x : mark;
    if (steps.first < begun)
      draw_column(scene, lanes, (struct span){steps.first, MIN(steps.end, begun)},
                  (struct point){area.x + x, area.y});
    else
      grid_put(scene->grid, area.x + x, area.y + lanes->count, ROLE_BORDER, U'░');
  }
  if (mark >= 0)
    grid_put(scene->grid, area.x + mark, area.y + lanes->count, STYLE_BOLD, U'▲');
  return label_format("steps %u to %u · ◆ 10 ms or more", whole.first + 1, whole.end);
}
