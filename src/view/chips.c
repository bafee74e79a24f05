#include "view/chips.h"

#include "words/text.h"

enum {
  NARROWEST_CHIP = 5,
  MOST_MEASURED = 40,
  FAIR_CHIP = 24,
  MOST_WANTED_IN_A_ROW = 56,
  MOST_WANTED_ROWS = 6
};

unsigned chips_role(struct lens lens, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  if (!occurrence->is_users && !occurrence->is_stand_in)
    return ROLE_INTERNAL;
  return style_of_queue(occurrence->begun && occurrence->begun <= lens.at ? occurrence->queue
                        : state_has_joined(lens, id)                      ? occurrence->ready_queue
                                                     : kind_queue(loop_kind(lens.loop, id)));
}

struct label chips_name(struct lens lens, uint32_t id) {
  bool is_doubtful = loop_occurrence(lens.loop, id)->is_inferred && state_has_joined(lens, id);
  return label_format("%s%s%s", is_doubtful ? "~" : "", label_at(lens, id).text,
                      state_is_referenced(lens, id) ? "" : " (unref)");
}

void chips_place(struct scene *scene, uint32_t id, struct rectangle area, unsigned emphasis) {
  const struct loop *loop = scene->lens.loop;
  struct chip chip = {id, area, chips_role(scene->lens, id) | emphasis, chips_name(scene->lens, id),
                      0};
  g_array_append_val(scene->chips, chip);
  if (scene_is_pointed_at(scene, area))
    scene->hit = loop_occurrence(loop, state_first_trip(loop, id))->scheduled;
}

void chips_draw(struct grid *grid, const struct chip *chip) {
  struct rectangle area = chip->area;
  int width = text_width(chip->name.text);
  int indent = area.width >= width + CHIP_PADDING;
  grid_fill(grid, area, chip->style, ' ');
  grid_text(grid, area.x + indent, area.y, area.width - indent, chip->style, chip->name.text);
  struct label line = label_format("line %u ", chip->line);
  if (chip->line && indent + width + 2 + text_width(line.text) <= area.width)
    grid_text_at_right(grid, area.x, area.y, area.width, chip->style & ~(unsigned)STYLE_BOLD,
                       line.text);
}

static struct label count_of_rest(const struct listing *listing, uint32_t shown) {
  return label_format(listing->has_more_than_total ? "%u+" : "+%u", listing->total - shown);
}

void chips_flow(struct scene *scene, const struct listing *listing, struct rectangle area,
                unsigned emphasis) {
  uint32_t next =
      (uint32_t)CLAMP(scene->view->scroll[scene->panel], 0, MAX((int)listing->ids->len - 1, 0));
  int used = next ? grid_text(scene->grid, area.x, area.y, area.width, ROLE_ASIDE,
                              label_format("%u… ", next).text)
                  : 0;
  for (int row = 0; row < area.height; row++, used = 0) {
    bool is_last_row = row == area.height - 1;
    for (uint32_t id; (id = listing_id(listing, next)) != 0; next++) {
      bool has_rest = is_last_row && next + 1 < listing->total;
      int space = area.width - used -
                  (has_rest ? CHIP_GAP + text_width(count_of_rest(listing, next + 1).text) : 0);
      int width = text_width(chips_name(scene->lens, id).text) + CHIP_PADDING;
      if (width > space && (used > 0 || space < NARROWEST_CHIP))
        break;
      chips_place(scene, id, (struct rectangle){area.x + used, area.y + row, MIN(width, space), 1},
                  emphasis);
      used += MIN(width, space) + CHIP_GAP;
    }
    if (is_last_row && next < listing->total)
      grid_text(scene->grid, area.x + used, area.y + row, area.width - used, STYLE_BOLD,
                count_of_rest(listing, next).text);
  }
}

uint32_t chips_flow_queue(struct scene *scene, unsigned queues, struct rectangle area) {
  int *skipped = &scene->view->scroll[scene->panel];
  *skipped = MAX(*skipped, 0);
  int most = *skipped + MAX(area.height, 0) * (MAX(area.width, 0) / NARROWEST_CHIP + 1);
  g_auto(listing_t) ready = queues_ready(scene->lens, queues, (uint32_t)MAX(most, 1));
  chips_flow(scene, &ready, area, STYLE_SOLID);
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
    if (queues & QUEUE_SET(queue))
      scene->landmarks.queues[queue] = (struct point){area.x, area.y};
  return ready.total;
}

void chips_measure_queue(struct lens lens, unsigned queues, struct queue_size *size) {
  g_auto(listing_t) ready = queues_ready(lens, queues, MOST_MEASURED);
  int total = -CHIP_GAP;
  for (uint32_t i = 0; i < ready.ids->len; i++) {
    int width = text_width(chips_name(lens, listing_id(&ready, i)).text) + CHIP_PADDING;
    size->widest = MAX(size->widest, width);
    total += width + CHIP_GAP;
  }
  size->count = MAX(size->count, (int)ready.ids->len);
  size->width = MAX(size->width, total);
}

struct extent chips_box_width(const struct queue_size *size, const char *title) {
  int for_count = size->count > 1 ? (int)strlen(" +9") : 0;
  int wanted = MAX(MIN(size->width, MOST_WANTED_IN_A_ROW), size->widest + for_count);
  return share_extent(text_width(title) + 4, MIN(size->widest, FAIR_CHIP) + for_count + 2,
                      MIN(wanted, size->width) + 2);
}

struct extent chips_box_height(const struct queue_size *size, int width) {
  int in_a_row = MAX((width - 2 + CHIP_GAP) / (size->widest + CHIP_GAP), 1);
  int rows = size->width <= width - 2 ? 1 : (size->count + in_a_row - 1) / in_a_row;
  return share_extent(3, 3, 2 + MIN(rows, MOST_WANTED_ROWS));
}
