/* The queues: as a ring, as the classic picture or, where neither fits, as a list. */
#include "view/chips.h"
#include "view/classic.h"
#include "view/ring.h"

enum { NAME_WIDTH = 10, MOST_LISTED = 12 };

static void measure(struct lens lens, struct needs *needs) {
  const struct occurrence *subject = loop_occurrence(lens.loop, lens_moment(lens)->subject);
  bool has_joined = (AT_MOMENT(SCHEDULE) | AT_MOMENT(READY)) & 1U << lens_moment(lens)->kind &&
                    subject->ready == lens.at;
  if (!has_joined)
    return;
  unsigned queue = QUEUE_SET(subject->ready_queue);
  bool is_micro = queue & QUEUES_MICRO;
  chips_measure_queue(lens, queue, &needs->queues[subject->ready_queue]);
  chips_measure_queue(lens, is_micro ? QUEUES_MICRO : QUEUES_MACRO,
                      &needs->queues[is_micro ? MICROTASK_QUEUES : TASK_QUEUES]);
  chips_measure_queue(lens, QUEUES_ALL, &needs->queues[ALL_QUEUES]);
}

static struct extent width(const struct sizing *sizing) {
  if (sizing->is_compact)
    return share_extent(24, 36, NAME_WIDTH + 2 + sizing->needs->queues[ALL_QUEUES].width);
  return sizing->lens.level == LEVEL_PHASES ? ring_width(sizing->needs) : classic_width(sizing);
}

static struct extent height(const struct sizing *sizing) {
  int rows = 1;
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
    rows += sizing->needs->queues[queue].count > 0;
  if (sizing->is_compact)
    return share_extent(4, 6, 2 + rows);
  return sizing->lens.level == LEVEL_PHASES ? ring_height(sizing->needs, sizing->width)
                                            : classic_height(sizing);
}

/* Only those that hold something, in the order in which they are served. */
static int list_queues(struct lens lens, unsigned *sets) {
  int count = 0;
  for (int i = 0; i < QUEUES_LISTED; i++) {
    unsigned set = queues_grouped(lens.level, queues_in_order[i]);
    g_auto(listing_t) head = queues_ready(lens, set, 1);
    if (head.total > 0 && (count == 0 || sets[count - 1] != set))
      sets[count++] = set;
  }
  return count;
}

static void draw_list(struct scene *scene, struct rectangle area) {
  struct lens lens = scene->lens;
  struct rectangle inside =
      scene_box(scene, area, label_format("Loop: %s", label_of_loop_state(lens)).text);
  struct rectangle chips = {inside.x + NAME_WIDTH, inside.y, inside.width - NAME_WIDTH, 1};
  unsigned sets[QUEUE_COUNT];
  int count = list_queues(lens, sets);
  for (int row = 0; row < MIN(count, inside.height); row++, chips.y++) {
    enum queue first = (enum queue)g_bit_nth_lsf(sets[row], -1);
    struct label name = label_of_queue(lens, first);
    *strchr(name.text, ' ') = '\0';
    grid_text(scene->grid, inside.x, chips.y, NAME_WIDTH,
              STYLE_BOLD | (lens.level == LEVEL_PHASES ? style_of_queue(first) : 0), name.text);
    chips_flow_queue(scene, sets[row], chips);
  }
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUES_ALL, MOST_LISTED);
  chips.height = inside.height - count;
  if (waiting.total > 0 && chips.height > 0) {
    grid_text(scene->grid, inside.x, chips.y, NAME_WIDTH, ROLE_ASIDE, "waiting");
    chips_flow(scene, &waiting, chips, STYLE_BOLD);
    scene->landmarks.waiting = (struct point){chips.x, chips.y};
  } else if (count + (waiting.total > 0) > inside.height) {
    grid_note(scene->grid, area, area.height - 1, "more below");
  }
}

static void draw(struct scene *scene, struct rectangle area) {
  bool has_phases = scene->lens.level == LEVEL_PHASES;
  int least_width = has_phases ? ring_width(scene->needs).least : CLASSIC_LEAST_WIDTH;
  if ((scene->is_compact && !scene_is_enlarged(scene)) || area.width < least_width ||
      area.height < (has_phases ? RING_LEAST_HEIGHT : CLASSIC_LEAST_HEIGHT))
    draw_list(scene, area);
  else
    (has_phases ? ring_draw : classic_draw)(scene, area);
}

const struct panel loop_panel = {measure, AT_MOMENT(SCHEDULE) | AT_MOMENT(READY), width, height,
                                 draw};
