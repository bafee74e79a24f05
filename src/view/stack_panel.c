/* The call stack, which grows upwards. */
#include "runtime/runtimes.h"
#include "view/scene.h"
#include "words/label.h"

static void draw_row(struct scene *scene, struct rectangle inside, int height, unsigned style,
                     const char *text) {
  if (height >= 0 && height < inside.height)
    grid_text(scene->grid, inside.x + 1, inside.y + inside.height - 1 - height, inside.width - 1,
              style, text);
}

static void draw_frames(struct scene *scene, struct rectangle inside, uint32_t top,
                        uint32_t running) {
  const struct loop *loop = scene->lens.loop;
  int count = 0;
  for (uint32_t frame = top; frame; frame = loop_frame(loop, frame)->caller)
    count++;
  int hidden_above = scene_scroll(scene, 0, count - inside.height);
  int hidden_below = MAX(count - inside.height - hidden_above, 0);
  int height = count - 1 - hidden_below;
  unsigned role = style_of_queue(loop_occurrence(loop, running)->queue);
  for (uint32_t frame = top; frame && height >= 0;
       frame = loop_frame(loop, frame)->caller, height--) {
    if (height >= inside.height)
      continue;
    g_autofree char *more = g_strdup_printf("… %d more", hidden_below + 1);
    bool stands_for_more = height == 0 && hidden_below > 0;
    draw_row(scene, inside, height,
             loop_frame(loop, frame)->is_call || stands_for_more ? ROLE_PLAIN : role | STYLE_BOLD,
             stands_for_more ? more : label_of_frame(loop, frame, running).text);
  }
}

static char *title_of(const struct scene *scene) {
  (void)scene;
  return g_strdup("Call stack");
}

static void draw(struct scene *scene, struct rectangle area, struct rectangle inside) {
  struct lens lens = scene->lens;
  const struct moment *moment = lens_moment(lens);
  scene->landmarks.stack_bottom = (struct point){inside.x + 1, inside.y + inside.height - 1};
  uint32_t running = state_running(lens);

  if (running && moment->frame) {
    draw_frames(scene, inside, moment->frame, running);
  } else if (state_shows(lens, running)) {
    draw_row(scene, inside, 0,
             style_of_queue(loop_occurrence(lens.loop, running)->queue) | STYLE_BOLD,
             label_at(lens, running).text);
  } else {
    g_autofree char *text =
        g_strdup_printf("(%s)", running ? runtimes[lens.loop->runtime]->own_code : "empty");
    draw_row(scene, inside, 0, running ? ROLE_INTERNAL : ROLE_ASIDE, text);
  }

  uint32_t step = moment->kind == MOMENT_END ? moment->subject : running;
  const struct note *note = state_note(lens.loop, step, NOTE_LINES_USED_UP);
  if (note && note->moment <= lens.at)
    grid_text(scene->grid, inside.x, area.y + area.height - 1, inside.width, STYLE_BOLD,
              " line steps used up ");
}

const struct panel stack_panel = {.title = title_of, .draw = draw};
