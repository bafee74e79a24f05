#include "view/view.h"

#include "view/animation.h"
#include "view/layout.h"
#include "words/explain.h"
#include "words/narration.h"
#include "words/text.h"

enum { WIDEST_OVERLAY = 100 };

void view_draw_header(struct grid *grid, const char *left, const char *right) {
  int right_width = MIN(text_width(right), grid->width - 2);
  grid_text(grid, 1, 0, grid->width - right_width - 4, STYLE_BOLD, left);
  grid_text(grid, grid->width - 1 - right_width, 0, right_width, ROLE_PLAIN, right);
}

void view_draw_footer(struct grid *grid, const char *text, bool is_message) {
  grid_text(grid, 1, grid->height - 1, grid->width - 1, is_message ? STYLE_BOLD : ROLE_ASIDE, text);
}

static char *describe_position(struct lens lens, const struct view *view) {
  const struct loop *loop = lens.loop;
  GString *text = g_string_new(NULL);
  if (view->is_held)
    g_string_append(text, "held · ");
  if (view->activity)
    g_string_append_printf(text, "%s · ", view->activity);
  if (loop->start_flags & START_NUDGED)
    g_string_append(text, "nudged · ");
  if (lens.internals)
    g_string_append(text, "internals · ");
  g_string_append_printf(text, "turn %u · %s · step %u", state_turn(lens),
                         text_duration((int64_t)loop_time(loop, lens.at) + view->asleep_us).text,
                         state_steps_begun(lens));
  if (loop->has_ended && !view->hides_outcome)
    g_string_append_printf(text, " of %u", state_steps(lens)->len);
  return g_string_free(text, false);
}

static void draw_header(struct scene *scene) {
  const struct loop *loop = scene->lens.loop;
  g_autofree char *position = describe_position(scene->lens, scene->view);
  g_autoptr(GString) left = g_string_new(narration_title(loop, ""));
  uint32_t uv = loop->libuv_version;
  g_autofree char *libuv = g_strdup_printf("libuv %u.%u.%u", uv >> 16, uv >> 8 & 0xff, uv & 0xff);
  const char *details[] = {loop->runtime_version, libuv};
  int room = scene->grid->width - MAX(text_width(position), 32) - 4;
  for (size_t i = 0; loop->runtime_version && i < G_N_ELEMENTS(details) &&
                     text_width(left->str) + text_width(details[i]) + 3 <= room;
       i++)
    g_string_append_printf(left, " · %s", details[i]);
  view_draw_header(scene->grid, left->str, position);
}

static void draw_narration(struct scene *scene, struct rectangle area) {
  if (scene->view->narration) {
    grid_paragraph(scene->grid, area, 0, STYLE_BOLD, scene->view->narration);
    return;
  }
  const char *caption = narration_caption(scene->lens);
  g_autofree char *explanation = explain_moment(scene->lens);
  g_autofree char *sentence = g_strjoin(" ", explanation, scene->view->hint, NULL);
  int used = caption && scene->lens.at == 0
                 ? 0
                 : grid_paragraph(scene->grid, area, 0, ROLE_PLAIN, sentence);
  area.y += used;
  area.height -= used;
  if (caption && area.height > 0)
    grid_paragraph(scene->grid, area, 0, STYLE_BOLD, caption);
}

static void draw_overlay(struct scene *scene) {
  struct grid *grid = scene->grid;
  const struct overlay *overlay = scene->view->overlay;
  int width = MIN(grid->width, WIDEST_OVERLAY);
  g_autofree char *text = overlay->text(scene->lens, scene->view, width - 4);
  g_autoptr(GPtrArray) lines = text_wrap(text, width - 4);
  int height = MIN((int)lines->len + 2, grid->height - 2);
  /* At the foot, it leaves the source in sight. */
  struct rectangle area = {(grid->width - width) / 2, grid->height - 1 - height, width, height};
  struct rectangle inside = grid_box(grid, area, overlay->title, true);
  inside.x++;
  inside.width -= 2;
  scene->scroll = &scene->view->scroll[NO_PANEL];
  grid_paragraph(
      grid, inside,
      scene_scroll(scene, overlay->shows_end ? G_MAXINT : 0, (int)lines->len - inside.height),
      ROLE_PLAIN, text);
}

static void draw_panel(struct scene *scene, int number, const struct place *place) {
  scene->scroll = &scene->view->scroll[number];
  g_autofree char *title = place->panel->title(scene);
  struct rectangle inside = grid_box(scene->grid, place->area, title, scene->view->focus == number);
  place->panel->draw(scene, place->area, inside);
}

struct grid *view_draw(struct lens lens, struct view *view, int width, int height) {
  struct scene scene = {.lens = lens, .view = view, .grid = grid_new(width, height)};
  struct layout layout = layout_of(view, width, height);
  if (layout.is_too_small) {
    grid_paragraph(scene.grid, (struct rectangle){0, 0, width, height}, 0, ROLE_PLAIN,
                   "Too small: needs 24x6. q quits.");
    return scene.grid;
  }
  draw_header(&scene);
  for (int number = 1; number <= layout.panel_count; number++)
    if (layout.places[number].area.width > 0)
      draw_panel(&scene, number, &layout.places[number]);
  draw_narration(&scene, layout.narration);
  if (view->remaining > 0)
    animation_draw(&scene);
  if (view->overlay)
    draw_overlay(&scene);
  const char *footer = view->status ? view->status : view->key_bar;
  if (layout.has_key_bar && footer)
    view_draw_footer(scene.grid, footer, view->status != NULL);
  return scene.grid;
}
