#include "view/animation.h"

#include "model/navigate.h"
#include "view/chips.h"
#include "words/text.h"

enum {
  MOST_FLIGHTS = 8,
  MOST_PHASES = 8,
  MOST_LEGS = 24,
  MOST_MOMENTS = 2000,
  SHORTEST_SLEEP_US = 500,
  WIDEST_SWERVE = 4
};

enum leg_sort { LEG_NONE, LEG_FLIGHT, LEG_CALL, LEG_PHASE, LEG_SLEEP, LEG_SORTS };

static const int leg_ms[LEG_SORTS] = {
    [LEG_FLIGHT] = 340, [LEG_CALL] = 160, [LEG_PHASE] = 70, [LEG_SLEEP] = 480};

struct plan {
  struct {
    uint32_t moment;
    enum leg_sort sort;
  } legs[MOST_LEGS];
  int count, total_ms;
};

static enum leg_sort leg_at(struct lens lens, uint32_t earlier, uint32_t later) {
  const struct moment *moment = lens_moment(lens);
  switch (moment->kind) {
  case MOMENT_WAIT:
    return lens.at < later &&
                   loop_time(lens.loop, lens.at + 1) - moment->time_us >= SHORTEST_SLEEP_US
               ? LEG_SLEEP
               : LEG_NONE;
  case MOMENT_PHASE:
    return lens.at > earlier && lens.at < later ? LEG_PHASE : LEG_NONE;
  case MOMENT_LINE:
    return lens.at == later && moment->detail == LINE_CALLED ? LEG_CALL : LEG_NONE;
  case MOMENT_SCHEDULE:
  case MOMENT_READY:
  case MOMENT_BEGIN:
    return lens.at > earlier && navigate_is_beat(lens) ? LEG_FLIGHT : LEG_NONE;
  default:
    return LEG_NONE;
  }
}

/* A long move keeps its last flights and phases. The legs come latest first. */
static struct plan plan_move(struct lens lens, uint32_t from) {
  uint32_t earlier = MIN(from, lens.at);
  uint32_t later = MAX(from, lens.at);
  struct plan plan = {0};
  int counts[LEG_SORTS] = {0};
  for (lens.at = later;
       lens.at >= MAX(earlier, 1) && later - earlier <= MOST_MOMENTS && plan.count < MOST_LEGS;
       lens.at--) {
    enum leg_sort sort = leg_at(lens, earlier, later);
    if (sort == LEG_NONE || ++counts[sort] > (sort == LEG_PHASE ? MOST_PHASES : MOST_FLIGHTS))
      continue;
    plan.legs[plan.count].moment = lens.at;
    plan.legs[plan.count++].sort = sort;
    plan.total_ms += leg_ms[sort];
  }
  return plan;
}

int animation_duration_ms(struct lens lens, uint32_t from) {
  return MIN(plan_move(lens, from).total_ms, ANIMATION_MS);
}

struct instant animation_instant(struct lens lens, const struct view *view) {
  struct plan plan = view->remaining > 0 ? plan_move(lens, view->moved_from) : (struct plan){0};
  double ms = (view->moved_from <= lens.at ? 1 - view->remaining : view->remaining) * plan.total_ms;
  for (int i = plan.count - 1; i >= 0; ms -= leg_ms[plan.legs[i--].sort]) {
    enum leg_sort sort = plan.legs[i].sort;
    if (ms > leg_ms[sort] && i > 0)
      continue;
    struct instant instant = {plan.legs[i].moment, sort == LEG_FLIGHT || sort == LEG_CALL,
                              MIN(ms / leg_ms[sort], 1), 0};
    if (sort == LEG_SLEEP)
      instant.slept_us =
          (int64_t)(instant.progress * (double)(loop_time(lens.loop, instant.moment + 1) -
                                                loop_time(lens.loop, instant.moment)));
    return instant;
  }
  return (struct instant){.moment = lens.at, .slept_us = view->asleep_us};
}

static const struct chip *find_chip(const struct scene *scene, uint32_t key) {
  for (guint i = 0; i < scene->chips->len; i++)
    if (g_array_index(scene->chips, struct chip, i).key == key)
      return &g_array_index(scene->chips, struct chip, i);
  return NULL;
}

static uint32_t key_in_flight(const struct scene *scene) {
  uint32_t top = 0;
  if (lens_moment(scene->lens)->kind != MOMENT_LINE)
    return lens_moment(scene->lens)->subject;
  for (guint i = 0; i < scene->chips->len; i++)
    top = MAX(top, g_array_index(scene->chips, struct chip, i).key);
  return top > FRAME_KEY ? top : 0;
}

/* Where the chip is in that scene or, if it has no place there, where it would be. */
static struct point point_in(const struct scene *scene, const struct scene *after, uint32_t key) {
  const struct chip *chip = find_chip(scene, key);
  if (key > FRAME_KEY && scene != after)
    return scene->landmarks.stack_top;
  if (chip)
    return (struct point){chip->area.x, chip->area.y};
  const struct occurrence *occurrence =
      loop_occurrence(scene->lens.loop, key > FRAME_KEY ? 0 : key);
  if (scene->lens.at < occurrence->scheduled)
    return after->landmarks.position;
  if (occurrence->begun && scene->lens.at >= occurrence->begun)
    return scene->landmarks.stack_bottom;
  return key <= FRAME_KEY && state_has_joined(scene->lens, key)
             ? scene->landmarks.queues[occurrence->ready_queue]
             : scene->landmarks.waiting;
}

static int between(int from, int to, double progress) {
  return from + (int)((to - from) * progress + (to > from ? 0.5 : -0.5));
}

static double eased(double progress, double start, double end) {
  progress = CLAMP((progress - start) / (end - start), 0, 1);
  return progress * progress * (3 - 2 * progress);
}

static bool is_free(const GArray *drawn, struct rectangle area) {
  for (guint i = 0; i < drawn->len; i++)
    if (rectangles_meet(g_array_index(drawn, struct rectangle, i), area))
      return false;
  return true;
}

/* It goes round whatever is in its way. */
static void draw_flight(struct scene *scene, const GArray *drawn, struct chip chip,
                        struct point from, struct point to, double progress) {
  struct grid *grid = scene->grid;
  int x = CLAMP(between(from.x, to.x, progress), 0, MAX(grid->width - chip.area.width, 0));
  for (int swerve = 0; swerve <= 2 * WIDEST_SWERVE; swerve++) {
    int y = between(from.y, to.y, progress) + (swerve % 2 ? -(swerve + 1) / 2 : swerve / 2);
    chip.area = (struct rectangle){x, y, chip.area.width, 1};
    if (y > 0 && y < grid->height && is_free(drawn, chip.area)) {
      chips_draw(grid, &chip);
      return;
    }
  }
}

static struct chip chip_in_flight(const struct scene *scene, uint32_t key) {
  if (key > FRAME_KEY)
    return *find_chip(scene, key);
  struct label name = label_at(scene->lens, key);
  return (struct chip){key,
                       {.width = text_width(name.text) + CHIP_PADDING},
                       chips_role(scene->lens, key) | STYLE_SOLID,
                       name,
                       0};
}

void animation_draw_chips(struct scene *scene, const struct scene *before, double progress) {
  uint32_t key = before ? key_in_flight(scene) : 0;
  struct point from = key ? point_in(before, scene, key) : (struct point){0};
  struct point to = key ? point_in(scene, scene, key) : (struct point){0};
  double flown = eased(progress, 0, 0.85);
  bool flies = from.y > 0 && to.y > 0 && flown < 1;
  g_autoptr(GArray) drawn = g_array_new(false, false, sizeof(struct rectangle));
  for (guint i = 0; i < scene->chips->len; i++) {
    struct chip chip = g_array_index(scene->chips, struct chip, i);
    const struct chip *was = flies && chip.key ? find_chip(before, chip.key) : NULL;
    if (flies && chip.key == key)
      continue;
    /* The queue closes up behind it. */
    if (was && was->area.y == chip.area.y && was->area.width == chip.area.width)
      chip.area.x = between(was->area.x, chip.area.x, eased(progress, 0.25, 0.8));
    if (!flies || is_free(drawn, chip.area)) {
      chips_draw(scene->grid, &chip);
      g_array_append_val(drawn, chip.area);
    }
  }
  if (flies)
    draw_flight(scene, drawn, chip_in_flight(scene, key), from, to, flown);
}
