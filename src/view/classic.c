#include "view/classic.h"

#include "view/chips.h"

enum {
  WHEEL_WIDTH = 15,
  WHEEL_HEIGHT = 5,
  JOINT = 3,
  BESIDE_QUEUES = 1 + WHEEL_WIDTH + JOINT,
  MOST_BOXES = 2
};

struct box {
  const char *title;
  unsigned queues;
  int size; /* in needs */
};

static const struct box *boxes_at(enum level level, int *count) {
  static const struct box basic[] = {{"Callback queue", QUEUES_ALL, ALL_QUEUES}};
  static const struct box tasks[] = {{"Microtasks, first", QUEUES_MICRO, MICROTASK_QUEUES},
                                     {"Tasks", QUEUES_MACRO, TASK_QUEUES}};
  *count = level == LEVEL_BASIC ? 1 : 2;
  return level == LEVEL_BASIC ? basic : tasks;
}

struct extent classic_width(const struct sizing *sizing) {
  int count;
  const struct box *boxes = boxes_at(sizing->lens.level, &count);
  struct extent most = {0};
  for (int i = 0; i < count; i++) {
    struct extent box = chips_box_width(&sizing->needs->queues[boxes[i].size], boxes[i].title);
    most = (struct extent){0, MAX(most.fair, box.fair), MAX(most.wanted, box.wanted)};
  }
  return share_extent(CLASSIC_LEAST_WIDTH + 2, BESIDE_QUEUES + most.fair,
                      BESIDE_QUEUES + most.wanted);
}

struct extent classic_height(const struct sizing *sizing) {
  int count;
  const struct box *boxes = boxes_at(sizing->lens.level, &count);
  int wanted = 1;
  for (int i = 0; i < count; i++)
    wanted += chips_box_height(&sizing->needs->queues[boxes[i].size], sizing->width - BESIDE_QUEUES)
                  .wanted;
  return share_extent(CLASSIC_LEAST_HEIGHT, CLASSIC_LEAST_HEIGHT + 2, wanted);
}

/* Its arrow moves on as the real loop does. */
static void draw_wheel(struct scene *scene, struct rectangle area) {
  static const char *const wheels[][2] = {
      {"╭─▶─╮", "╰───╯"}, {"╭───▼", "╰───╯"}, {"╭───╮", "╰─◀─╯"}, {"╭───╮", "▲───╯"}};
  const char *state = state_shows(scene->lens, state_running(scene->lens))
                          ? "stack busy"
                          : label_of_loop_state(scene->lens);
  bool turns = g_str_equal(state, "turning");
  struct rectangle inside = scene_box(scene, area, "Event loop");
  int y = inside.y + (inside.height - 3) / 2;
  size_t turned = lens_moment(scene->lens)->phase % G_N_ELEMENTS(wheels);
  for (int row = 0; row < 2; row++)
    grid_text(scene->grid, inside.x + 4, y + row, inside.width, turns ? STYLE_BOLD : ROLE_PLAIN,
              wheels[turned][row]);
  grid_text(scene->grid, inside.x + (inside.width - (int)strlen(state)) / 2, y + 2, inside.width,
            turns ? ROLE_PLAIN : ROLE_ASIDE, state);
}

static void draw_queue(struct scene *scene, const struct box *box, struct rectangle area) {
  g_auto(listing_t) head = queues_ready(scene->lens, box->queues, 1);
  unsigned border = head.total ? chips_role(scene->lens, listing_id(&head, 0)) : ROLE_BORDER;
  chips_flow_queue(
      scene, box->queues,
      grid_box(scene->grid, area, box->title, (struct border){border, STYLE_BOLD, false}));
  grid_text(scene->grid, area.x - JOINT, area.y + 1, JOINT, border, "◀──");
}

void classic_draw(struct scene *scene, struct rectangle area) {
  struct rectangle below = {area.x + BESIDE_QUEUES, area.y + 1, area.width - BESIDE_QUEUES,
                            area.height - 1};
  int count;
  const struct box *boxes = boxes_at(scene->lens.level, &count);
  struct extent extents[MOST_BOXES];
  int heights[MOST_BOXES];
  for (int i = 0; i < count; i++)
    extents[i] = chips_box_height(&scene->needs->queues[boxes[i].size], below.width);
  share_out(extents, count, 0, below.height, heights);
  for (int i = 0, y = below.y; i < count; y += heights[i++])
    draw_queue(scene, &boxes[i], (struct rectangle){below.x, y, below.width, heights[i]});
  draw_wheel(scene,
             (struct rectangle){area.x + 1, below.y, WHEEL_WIDTH, MAX(below.height, WHEEL_HEIGHT)});
  grid_put(scene->grid, area.x + 1 + WHEEL_WIDTH / 2, area.y, ROLE_BORDER, U'▲');
  grid_put(scene->grid, area.x + area.width - WHEEL_WIDTH / 2 - 2, area.y, ROLE_BORDER, U'▼');
}
