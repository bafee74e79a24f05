#include "view/view.h"

#include "view/animation.h"
#include "view/error_card.h"
#include "view/layout.h"
#include "view/margins.h"
#include "view/panels.h"
#include "words/text.h"

enum { WIDEST_OVERLAY = 100 };

#define SET_OF(panel) (1U << PANEL_##panel)

static void draw_overlay(struct scene *scene, struct layout *layout) {
  struct grid *grid = scene->grid;
  const struct overlay *overlay = scene->view->overlay;
  int width = MIN(grid->width, WIDEST_OVERLAY);
  g_autofree char *text = overlay->text(scene->goal, scene->view, width - 4);
  g_autoptr(GPtrArray) lines = text_wrap(text, width - 4);
  /* At the foot, it leaves the source in sight. A long one takes the margin too. */
  int foot = MIN(MAX(layout->key_bar.y, (int)lines->len + 3), grid->height - 1);
  layout->key_bar.y = foot;
  int height = MIN((int)lines->len + 2, foot - !overlay->is_help);
  struct rectangle inside =
      grid_box(grid, (struct rectangle){(grid->width - width) / 2, foot - height, width, height},
               overlay->title, (struct border){STYLE_BOLD, STYLE_SOLID, false});
  inside.x++;
  inside.width -= 2;
  scene->panel = NO_PANEL;
  int skipped =
      scene_scroll(scene, overlay->shows_end ? G_MAXINT : 0, (int)lines->len - inside.height);
  grid_paragraph(grid, inside, skipped, ROLE_PLAIN, text);
  for (int y = inside.y; overlay->is_help && y < inside.y + inside.height; y++)
    for (int x = inside.x, is_heading = false; x < inside.x + inside.width; x++) {
      struct cell *cell = grid_cell(grid, x, y);
      is_heading = cell->character == U'▍' ||
                   (is_heading && (cell->character != ' ' || cell[1].character != ' '));
      cell->style |= is_heading ? STYLE_BOLD : 0;
    }
}

/* The panels that have least to say at the end give way to the recap, or to an error. */
static unsigned stage_of(struct lens lens, const struct layout *layout, bool is_for_error) {
  if (lens.level != LEVEL_PHASES && !layout->is_compact)
    return SET_OF(STACK) | SET_OF(WAITING) | SET_OF(LOOP);
  return is_for_error || layout->is_compact ? SET_OF(LOOP)
                                            : SET_OF(SOURCE) | SET_OF(STACK) | SET_OF(PROMISES);
}

static bool wants_recap(struct lens lens, const struct layout *layout) {
  if (lens_moment(lens)->kind != MOMENT_EXIT || layout->places[PANEL_TIMELINE].width > 0 ||
      error_card_note(lens))
    return false;
  g_auto(listing_t) left = queues_keeping_alive(lens, QUEUES_MACRO, 1);
  g_auto(listing_t) ready = queues_ready(lens, QUEUES_MICRO, 1);
  return !(stage_of(lens, layout, false) & SET_OF(LOOP)) || left.total + ready.total == 0;
}

static void draw_panels(struct scene *scene, const struct layout *layout) {
  scene->chips = g_array_new(false, false, sizeof(struct chip));
  for (scene->panel = NO_PANEL + 1; scene->panel < PANEL_COUNT; scene->panel++)
    if (layout->places[scene->panel].width > 0)
      panels[scene->panel]->draw(scene, layout->places[scene->panel]);
}

static void draw_in_motion(struct scene *scene, const struct layout *layout) {
  struct instant instant = animation_instant(scene->goal, scene->view);
  scene->lens.at = instant.moment;
  scene->slept_us = instant.slept_us;
  struct scene before = *scene;
  struct view unscrolled = *scene->view;
  if (instant.has_flight) {
    struct layout moving = *layout;
    layout_take(&moving, ~(SET_OF(STACK) | SET_OF(LOOP) | SET_OF(WAITING)));
    before.lens.at--;
    before.view = &unscrolled;
    before.grid = grid_new(scene->grid->width, scene->grid->height);
    draw_panels(&before, &moving);
    g_free(before.grid);
  }
  draw_panels(scene, layout);
  animation_draw_chips(scene, instant.has_flight ? &before : NULL, instant.progress);
  g_array_unref(scene->chips);
  if (instant.has_flight)
    g_array_unref(before.chips);
}

static void draw_scene(struct scene *scene) {
  struct view *view = scene->view;
  struct grid *grid = scene->grid;
  struct layout layout = layout_of(scene->goal, view, grid->width, grid->height);
  if (layout.is_too_small) {
    grid_paragraph(grid, (struct rectangle){0, 0, grid->width, grid->height}, 0, ROLE_PLAIN,
                   "Too small: needs 24x6. q quits.");
    return;
  }
  scene->needs = panels_needs(scene->goal);
  scene->is_compact = layout.is_compact;
  bool is_still = view->remaining <= 0 && !view->is_enlarged;
  const struct note *error = is_still ? error_card_note(scene->goal) : NULL;
  struct rectangle card = layout_take(&layout, error ? stage_of(scene->goal, &layout, true) : 0);
  if (is_still && wants_recap(scene->goal, &layout))
    layout.places[PANEL_TIMELINE] = layout_take(&layout, stage_of(scene->goal, &layout, false));

  margins_draw_header(scene, layout.header);
  margins_draw_narration(scene, layout.narration);
  draw_in_motion(scene, &layout);
  if (card.width > 0)
    error_card_draw(scene, error, card, layout.header.y + 1);
  if (view->overlay)
    draw_overlay(scene, &layout);
  if (view->status && !view->status_has_keys)
    grid_text(grid, layout.key_bar.x, layout.key_bar.y, grid->width - layout.key_bar.x, STYLE_BOLD,
              view->status);
  else if (view->status || view->key_bar)
    margins_draw_keys(grid, layout.key_bar, view->status ? view->status : view->key_bar);
}

struct grid *view_draw(struct lens lens, struct view *view, int width, int height) {
  struct scene scene = {.lens = lens,
                        .goal = lens,
                        .view = view,
                        .grid = grid_new(width, height),
                        .pointer = {-1, -1}};
  draw_scene(&scene);
  return scene.grid;
}

uint32_t view_moment_at(struct lens lens, const struct view *view, int width, int height, int x,
                        int y) {
  struct view still = *view;
  still.remaining = 0;
  struct scene scene = {.lens = lens,
                        .goal = lens,
                        .view = &still,
                        .grid = grid_new(width, height),
                        .pointer = {x, y}};
  draw_scene(&scene);
  g_free(scene.grid);
  return scene.hit;
}
