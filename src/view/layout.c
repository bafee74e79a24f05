// NOLINTBEGIN(misc-no-recursion): it is as deep as the trees below
#include "view/layout.h"

#include "view/panels.h"

enum axis { ACROSS, DOWN };
enum presence { ALWAYS, IF_IT_FITS, IF_ROOM_IS_SPARE };

/* A panel, or parts that lie along an axis. */
struct region {
  enum panel_id panel;
  enum presence presence;
  const struct region *parts;
  enum axis axis;
  bool is_fixed; /* it takes no more than it wants */
};

#define PARTS(along, ...)                                                                          \
  .axis = along, .parts = (const struct region[]) {                                                \
    __VA_ARGS__, {                                                                                 \
      0                                                                                            \
    }                                                                                              \
  }

#define PROMISES                                                                                   \
  { .panel = PANEL_PROMISES, .presence = IF_ROOM_IS_SPARE }
#define TIMELINE                                                                                   \
  { .panel = PANEL_TIMELINE, .presence = IF_ROOM_IS_SPARE, .is_fixed = true }
#define CODE                                                                                       \
  { PARTS(ACROSS, {.panel = PANEL_SOURCE}, {.panel = PANEL_STACK}, PROMISES) }

static const struct region ring = {
    PARTS(DOWN, CODE,
          {PARTS(ACROSS, {.panel = PANEL_LOOP},
                 {PARTS(DOWN, {.panel = PANEL_WAITING}, {.panel = PANEL_OUTPUT})})},
          TIMELINE)};

static const struct region wide_ring = {
    PARTS(DOWN, CODE,
          {PARTS(ACROSS, {.panel = PANEL_LOOP}, {.panel = PANEL_WAITING, .is_fixed = true},
                 {.panel = PANEL_OUTPUT})},
          TIMELINE)};

static const struct region classic = {PARTS(
    DOWN,
    {PARTS(
        ACROSS,
        {PARTS(DOWN, {.panel = PANEL_SOURCE}, {PARTS(ACROSS, {.panel = PANEL_OUTPUT}, PROMISES)})},
        {PARTS(DOWN, {PARTS(ACROSS, {.panel = PANEL_STACK}, {.panel = PANEL_WAITING})},
               {.panel = PANEL_LOOP, .is_fixed = true})})},
    TIMELINE)};

static const struct region compact = {
    PARTS(DOWN,
          {.presence = IF_IT_FITS,
           PARTS(ACROSS, {.panel = PANEL_SOURCE}, {.panel = PANEL_STACK, .presence = IF_IT_FITS})},
          {PARTS(ACROSS, {.panel = PANEL_LOOP}, {.panel = PANEL_OUTPUT, .presence = IF_IT_FITS})})};

enum {
  MOST_PARTS = 4,
  LEAST_PICTURE_WIDTH = 72,
  LEAST_PICTURE_ROWS = 13,
  WIDE = 110,
  AMPLE_WIDTH = 132,
  AMPLE_ROWS = 26
};

struct planner {
  struct layout *layout;
  struct sizing sizing;
  bool is_left_out[PANEL_COUNT];
};

static bool exists(const struct region *region) {
  return region->panel || region->parts;
}

static struct extent extent_of(const struct planner *planner, const struct region *region,
                               enum axis axis) {
  if (region->panel) {
    struct sizing sizing = planner->sizing;
    sizing.width = planner->layout->places[region->panel].width;
    const struct panel *panel = panels[region->panel];
    return planner->is_left_out[region->panel]
               ? (struct extent){0}
               : (axis == ACROSS ? panel->width : panel->height)(&sizing);
  }
  struct extent all = {0};
  for (const struct region *part = region->parts; exists(part); part++) {
    struct extent each = extent_of(planner, part, axis);
    if (part->presence == IF_ROOM_IS_SPARE)
      each.least = each.fair = 0;
    all = region->axis == axis
              ? (struct extent){all.least + each.least, all.fair + each.fair,
                                all.wanted + each.wanted}
              : (struct extent){MAX(all.least, each.least), MAX(all.fair, each.fair),
                                MAX(all.wanted, each.wanted)};
  }
  return all;
}

static void leave_out(struct planner *planner, const struct region *region) {
  planner->is_left_out[region->panel] = true;
  for (const struct region *part = region->parts; part && exists(part); part++)
    leave_out(planner, part);
}

static void share_among_parts(struct planner *planner, const struct region *region, int room,
                              int *sizes) {
  struct extent extents[MOST_PARTS];
  struct extent sum = {0};
  unsigned fixed = 0;
  int count = 0;
  for (; exists(&region->parts[count]); count++) {
    extents[count] = extent_of(planner, &region->parts[count], region->axis);
    sum = (struct extent){sum.least + extents[count].least, sum.fair + extents[count].fair, 0};
    fixed |= (unsigned)region->parts[count].is_fixed << count;
  }
  for (int i = 0; i < count; i++) {
    enum presence presence = region->parts[i].presence;
    int needed = presence == IF_IT_FITS ? sum.least : sum.fair - extents[i].fair + extents[i].least;
    if (extents[i].least == 0 || (presence != ALWAYS && needed > room)) {
      leave_out(planner, &region->parts[i]);
      extents[i] = (struct extent){0};
    }
  }
  share_out(extents, count, fixed, room, sizes);
}

static void place(struct planner *planner, const struct region *region, enum axis axis, int start,
                  int size) {
  if (region->panel) {
    struct rectangle *area = &planner->layout->places[region->panel];
    *(axis == ACROSS ? &area->x : &area->y) = start;
    *(axis == ACROSS ? &area->width : &area->height) = size;
    if (planner->is_left_out[region->panel])
      *area = (struct rectangle){0};
    return;
  }
  int sizes[MOST_PARTS] = {0};
  if (region->axis == axis)
    share_among_parts(planner, region, size, sizes);
  for (int i = 0; exists(&region->parts[i]); start += sizes[i++])
    place(planner, &region->parts[i], axis, start, region->axis == axis ? sizes[i] : size);
}

/* What is nearly all of the room is taken whole; otherwise the rest is margin. */
static int room_to_use(int wanted, int ample, int room) {
  wanted = MAX(wanted + wanted / 8, ample);
  return wanted + wanted / 6 >= room ? room : wanted;
}

struct layout layout_of(struct lens lens, const struct view *view, int width, int height) {
  struct layout layout = {.is_too_small = width < SMALLEST_WIDTH || height < SMALLEST_HEIGHT};
  if (layout.is_too_small)
    return layout;
  int bar_rows = height >= 19 || view->status;
  int narration_rows = height >= 30 && width < WIDE ? 4 : height >= 20 ? 3 : height >= 8 ? 2 : 1;
  int rows = height - 1 - narration_rows - bar_rows;
  layout.is_compact = width < LEAST_PICTURE_WIDTH || rows < LEAST_PICTURE_ROWS;
  const struct region *tree = layout.is_compact            ? &compact
                              : lens.level != LEVEL_PHASES ? &classic
                              : width < WIDE               ? &ring
                                                           : &wide_ring;
  struct planner planner = {.layout = &layout,
                            .sizing = {panels_needs(lens), lens, layout.is_compact, width, 0}};
  bool is_enlarged = view->is_enlarged && view->focus != NO_PANEL;

  struct rectangle all = {
      .width = is_enlarged
                   ? width
                   : room_to_use(extent_of(&planner, tree, ACROSS).wanted, AMPLE_WIDTH, width)};
  all.x = (width - all.width) / 2;
  place(&planner, tree, ACROSS, all.x, all.width);
  all.height =
      is_enlarged ? rows : room_to_use(extent_of(&planner, tree, DOWN).wanted, AMPLE_ROWS, rows);
  all.y = 1 + (rows - all.height) / 2;
  place(&planner, tree, DOWN, all.y, all.height);
  for (enum panel_id panel = NO_PANEL + 1; is_enlarged && panel < PANEL_COUNT; panel++)
    layout.places[panel] = panel == view->focus ? all : (struct rectangle){0};

  layout.header = (struct rectangle){all.x + 1, all.y - 1, all.width - 2, 1};
  layout.narration =
      (struct rectangle){all.x + 1, all.y + all.height, all.width - 2, narration_rows};
  layout.key_bar = (struct rectangle){all.x + 1, all.y + all.height + narration_rows,
                                      bar_rows ? all.width - 1 : 0, 1};
  return layout;
}

enum panel_id layout_panel_at(const struct layout *layout, int x, int y) {
  for (enum panel_id panel = NO_PANEL + 1; panel < PANEL_COUNT; panel++)
    if (rectangles_meet(layout->places[panel], (struct rectangle){x, y, 1, 1}))
      return panel;
  return NO_PANEL;
}

struct rectangle layout_take(struct layout *layout, unsigned set) {
  struct rectangle all = {0};
  for (enum panel_id panel = NO_PANEL + 1; panel < PANEL_COUNT; panel++) {
    struct rectangle area = layout->places[panel];
    if (!(set & 1U << panel) || area.width == 0)
      continue;
    all = all.width ? all : area;
    struct point start = {MIN(all.x, area.x), MIN(all.y, area.y)};
    all =
        (struct rectangle){start.x, start.y, MAX(all.x + all.width, area.x + area.width) - start.x,
                           MAX(all.y + all.height, area.y + area.height) - start.y};
    layout->places[panel] = (struct rectangle){0};
  }
  return all;
}
// NOLINTEND(misc-no-recursion)
