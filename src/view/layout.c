#include "view/layout.h"

extern const struct panel source_panel, stack_panel, loop_panel, output_panel;

/* What a part asks for, once the whole has at least `from` columns or rows. */
struct share {
  int from, cells, percent;
};

/* A panel, or parts that are stacked or side by side. The first part has what the others leave; if
 * that is less than `least`, the second gets it. */
struct region {
  const struct panel *panel;
  const struct region *parts;
  bool is_side_by_side;
  struct share shares[2]; /* the last that applies */
  int least;
};

#define PARTS(...)                                                                                 \
  .parts = (const struct region[]) {                                                               \
    __VA_ARGS__, {                                                                                 \
      0                                                                                            \
    }                                                                                              \
  }

/* As the screen shrinks, the order of loss is: stack and output, key bar, source, loop. */
static const struct region screen = {
    PARTS({.least = 4,
           .is_side_by_side = true,
           PARTS({.panel = &source_panel},
                 {.panel = &stack_panel, .shares = {{.from = 60, .percent = 30}}})},
          {.shares = {{.from = 10, .cells = 10}, {.from = 38, .cells = 18}},
           .is_side_by_side = true,
           PARTS({.panel = &loop_panel},
                 {.panel = &output_panel,
                  .shares = {{.from = 60, .percent = 25}, {.from = 100, .percent = 30}}})})};

static bool exists(const struct region *region) {
  return region->panel || region->parts;
}

static int share_of(const struct region *part, int room) {
  int size = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(part->shares); i++)
    if (part->shares[i].from > 0 && room >= part->shares[i].from)
      size = part->shares[i].cells + room * part->shares[i].percent / 100;
  return size;
}

static int size_of(const struct region *part, const struct region *first, int room) {
  int left = room;
  for (const struct region *other = first + 1; exists(other); other++)
    left -= share_of(other, room);
  bool first_fits = left >= first->least || left == room;
  if (part == first)
    return first_fits ? left : 0;
  return share_of(part, room) + (part == first + 1 && !first_fits ? left : 0);
}

// NOLINTNEXTLINE(misc-no-recursion): it is as deep as the table above
static void place(struct layout *layout, const struct region *region, struct rectangle area) {
  if (region->panel) {
    layout->places[++layout->panel_count] =
        (struct place){region->panel, area.height > 0 ? area : (struct rectangle){0}};
    return;
  }
  int *start = region->is_side_by_side ? &area.x : &area.y;
  int *size = region->is_side_by_side ? &area.width : &area.height;
  int room = *size;
  for (const struct region *part = region->parts; exists(part); part++, *start += *size) {
    *size = size_of(part, region->parts, room);
    place(layout, part, area);
  }
}

struct layout layout_of(const struct view *view, int width, int height) {
  struct layout layout = {.has_key_bar = height >= 19 || view->status,
                          .is_too_small = width < SMALLEST_WIDTH || height < SMALLEST_HEIGHT};
  int narration_height = height >= 30 ? 4 : height >= 20 ? 3 : height >= 8 ? 2 : 1;
  int rows = layout.is_too_small ? 0 : height - 1 - narration_height - layout.has_key_bar;
  layout.narration = (struct rectangle){1, 1 + rows, width - 2, narration_height};
  struct rectangle all = {0, 1, width, rows};
  place(&layout, &screen, all);
  bool is_enlarged = view->is_enlarged && view->focus != NO_PANEL;
  for (int panel = 1; is_enlarged && panel <= layout.panel_count; panel++)
    layout.places[panel].area = panel == view->focus ? all : (struct rectangle){0};
  return layout;
}

int layout_panel_at(const struct layout *layout, int x, int y) {
  for (int panel = 1; panel <= layout->panel_count; panel++) {
    struct rectangle area = layout->places[panel].area;
    if (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height)
      return panel;
  }
  return NO_PANEL;
}
