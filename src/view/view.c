#include "view/view.h"

#include "model/race.h"
#include "source/lesson.h"
#include "view/actions.h"
#include "view/explain.h"
#include "view/reason.h"
#include "view/reports.h"
#include "view/scene.h"
#include "view/text.h"

enum {
  SMALLEST_WIDTH = 24,
  SMALLEST_HEIGHT = 6,
  WIDTH_FOR_RIGHT_COLUMN = 60,
  LOOP_HEIGHT = 10,
  SHORTEST_SOURCE = 4,
  WIDEST_OVERLAY = 100,
  READING_MS_PER_CHARACTER = 45,
  SHORTEST_READING_MS = 1200,
};

const char *level_name(enum level level) {
  static const char *const names[LEVEL_COUNT] = {"phases", "basic", "tasks"};
  return names[level];
}

static void split_row(struct layout *layout, enum panel left, enum panel right,
                      struct rectangle row, int right_width) {
  right_width = row.width >= WIDTH_FOR_RIGHT_COLUMN ? right_width : 0;
  if (row.height == 0)
    return;
  layout->panels[left] = (struct rectangle){0, row.y, row.width - right_width, row.height};
  layout->panels[right] =
      (struct rectangle){row.width - right_width, row.y, right_width, row.height};
}

/* As the screen shrinks, the order of loss is: stack and output, key bar, source, loop. */
struct layout view_layout(const struct view *view, int width, int height) {
  struct layout layout = {.has_key_bar = height >= 19 || view->status,
                          .is_too_small = width < SMALLEST_WIDTH || height < SMALLEST_HEIGHT};
  if (layout.is_too_small)
    return layout;
  int narration_height = height >= 30 ? 4 : height >= 20 ? 3 : height >= 8 ? 2 : 1;
  int rows = height - 1 - narration_height - layout.has_key_bar;
  layout.narration = (struct rectangle){1, 1 + rows, width - 2, narration_height};
  if (view->is_enlarged && view->focus != PANEL_NONE) {
    layout.panels[view->focus] = (struct rectangle){0, 1, width, rows};
    return layout;
  }
  int loop_height = rows >= 38 ? 2 * LOOP_HEIGHT - 2 : rows >= LOOP_HEIGHT ? LOOP_HEIGHT : 0;
  int source_height =
      loop_height == 0 || rows - loop_height >= SHORTEST_SOURCE ? rows - loop_height : 0;
  split_row(&layout, PANEL_SOURCE, PANEL_STACK, (struct rectangle){0, 1, width, source_height},
            width * 3 / 10);
  split_row(&layout, PANEL_LOOP, PANEL_OUTPUT,
            (struct rectangle){0, 1 + source_height, width, rows - source_height},
            width >= 100 ? width * 3 / 10 : width / 4);
  return layout;
}

void view_draw_header(struct grid *grid, const char *left, const char *right) {
  int right_width = MIN(text_width(right), grid->width - 2);
  grid_text(grid, 1, 0, grid->width - right_width - 4, STYLE_BOLD, left);
  grid_text(grid, grid->width - 1 - right_width, 0, right_width, STYLE_PLAIN, right);
}

void view_draw_footer(struct grid *grid, const char *text, bool is_message) {
  grid_text(grid, 1, grid->height - 1, grid->width - 1, is_message ? STYLE_BOLD : STYLE_DIM, text);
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
  const char *title = loop->main_source ? lesson_of(loop->main_source)->title : NULL;
  g_autoptr(GString) left = g_string_new(title               ? title
                                         : loop->main_source ? loop->main_source->name
                                                             : "");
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

/* What the lesson's author has to say at this moment, or NULL. */
static const char *caption_at(struct lens lens) {
  const struct source *source = lens.loop->main_source;
  enum moment_kind kind = lens_moment(lens)->kind;
  if (!source)
    return NULL;
  if (kind == MOMENT_START || kind == MOMENT_EXIT)
    return kind == MOMENT_START ? lesson_of(source)->introduction : lesson_of(source)->moral;
  /* A callback's caption is that of the line that scheduled it. */
  bool is_callback = kind == MOMENT_BEGIN || kind == MOMENT_END;
  uint32_t own = is_callback ? loop_origin_of(lens.loop, lens_moment(lens)->subject)->site : 0;
  const struct site *site = loop_site(lens.loop, is_callback ? own : scene_site(lens));
  return site->source
             ? g_hash_table_lookup(lesson_of(site->source)->captions, GUINT_TO_POINTER(site->line))
             : NULL;
}

unsigned view_reading_ms(struct lens lens) {
  g_autofree char *sentence = explain_moment(lens);
  enum moment_kind kind = lens_moment(lens)->kind;
  const char *caption = caption_at(lens);
  /* Phases are described alike each time round, and a caption stays for several beats. */
  int length = text_width(sentence) / (kind == MOMENT_PHASE ? 3 : 1);
  if (caption)
    length += text_width(caption) / (kind == MOMENT_START || kind == MOMENT_EXIT ? 1 : 3);
  return (unsigned)MAX(length * READING_MS_PER_CHARACTER, SHORTEST_READING_MS);
}

/* A key that is worth pressing just now, or NULL. */
static char *hint_at(struct lens lens) {
  const struct loop *loop = lens.loop;
  const struct moment *moment = lens_moment(lens);
  if (moment->kind == MOMENT_BEGIN || moment->kind == MOMENT_END) {
    struct race race = race_of(loop, moment->subject);
    if (race.loser && (state_is_timer(loop, race.winner) || state_is_timer(loop, race.loser)))
      return g_strdup_printf(" Press %s for the other way.", action_key(ACTION_OTHER_SIDE));
  }
  const struct note *error = loop_note(loop, loop->last_error);
  if (loop->last_error && lens.at >= error->moment && reason_is_typography(loop, error))
    return g_strdup_printf(" Press %s to run a straightened copy.", action_key(ACTION_STRAIGHTEN));
  return NULL;
}

static void draw_narration(struct scene *scene, struct rectangle area) {
  if (scene->view->narration) {
    grid_paragraph(scene->grid, area, 0, STYLE_BOLD, scene->view->narration);
    return;
  }
  const char *caption = caption_at(scene->lens);
  g_autofree char *explanation = explain_moment(scene->lens);
  g_autofree char *hint = scene->view->can_run_again ? hint_at(scene->lens) : NULL;
  g_autofree char *sentence = g_strconcat(explanation, hint, NULL);
  int used = caption && scene->lens.at == 0
                 ? 0
                 : grid_paragraph(scene->grid, area, 0, STYLE_PLAIN, sentence);
  area.y += used;
  area.height -= used;
  if (caption && area.height > 0)
    grid_paragraph(scene->grid, area, 0, STYLE_BOLD, caption);
}

static void draw_overlay(struct scene *scene) {
  static const char *const titles[] = {
      [OVERLAY_HELP] = "Keys", [OVERLAY_WHY] = "Why", [OVERLAY_ALIVE] = "Alive"};
  struct grid *grid = scene->grid;
  enum overlay overlay = scene->view->overlay;
  int width = MIN(grid->width, WIDEST_OVERLAY);
  g_autofree char *text = overlay == OVERLAY_HELP  ? actions_help(width - 4)
                          : overlay == OVERLAY_WHY ? report_why(scene->lens)
                                                   : report_alive(scene->lens);
  g_autoptr(GPtrArray) lines = text_wrap(text, width - 4);
  int height = MIN((int)lines->len + 2, grid->height - 2);
  /* At the foot, it leaves the source in sight. */
  struct rectangle area = {(grid->width - width) / 2, grid->height - 1 - height, width, height};
  struct rectangle inside = grid_box(grid, area, titles[overlay], true);
  inside.x++;
  inside.width -= 2;
  grid_paragraph(grid, inside, scene_scroll(scene, PANEL_NONE, 0, (int)lines->len - inside.height),
                 STYLE_PLAIN, text);
}

struct grid *view_draw(struct lens lens, struct view *view, int width, int height) {
  static void (*const painters[PANEL_COUNT])(struct scene *, struct rectangle) = {
      [PANEL_SOURCE] = source_panel_draw,
      [PANEL_STACK] = stack_panel_draw,
      [PANEL_LOOP] = loop_panel_draw,
      [PANEL_OUTPUT] = output_panel_draw,
  };
  struct scene scene = {.lens = lens, .view = view, .grid = grid_new(width, height)};
  struct layout layout = view_layout(view, width, height);
  if (layout.is_too_small) {
    grid_paragraph(scene.grid, (struct rectangle){0, 0, width, height}, 0, STYLE_PLAIN,
                   "Too small: needs 24x6. q quits.");
    return scene.grid;
  }
  draw_header(&scene);
  for (enum panel panel = PANEL_SOURCE; panel < PANEL_COUNT; panel++)
    if (layout.panels[panel].width > 0)
      painters[panel](&scene, layout.panels[panel]);
  draw_narration(&scene, layout.narration);
  if (view->remaining > 0)
    animation_draw(&scene);
  if (view->overlay != OVERLAY_NONE)
    draw_overlay(&scene);

  g_autofree char *keys = view->overlay != OVERLAY_NONE ? g_strdup("Esc close  ↓ ↑ scroll  q quit")
                                                        : actions_key_bar(width - 1);
  if (layout.has_key_bar)
    view_draw_footer(scene.grid, view->status ? view->status : keys, view->status != NULL);
  return scene.grid;
}
