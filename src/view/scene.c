#include "view/scene.h"

#include "view/label.h"

uint32_t scene_site(struct lens lens) {
  const struct loop *loop = lens.loop;
  const struct moment *moment = lens_moment(lens);
  if (moment->kind == MOMENT_NOTE && loop_note(loop, moment->subject)->site)
    return loop_note(loop, moment->subject)->site;
  if (moment->kind == MOMENT_END) {
    const struct note *error = state_note(loop, moment->subject, NOTE_ERROR);
    if (error && error->site)
      return error->site;
  }
  if (moment->kind == MOMENT_EXIT && loop->last_error && loop->exit_status)
    return loop_note(loop, loop->last_error)->site;
  if (moment->frame)
    return loop_frame(loop, moment->frame)->site;
  if (moment->kind != MOMENT_BEGIN && moment->kind != MOMENT_END)
    return 0;
  uint32_t body = loop_origin_of(loop, moment->subject)->body;
  return body ? body : label_site(loop, moment->subject);
}

struct rectangle scene_box(struct scene *scene, enum panel panel, struct rectangle area,
                           const char *title) {
  return grid_box(scene->grid, area, title, scene->view->focus == panel);
}

int scene_scroll(struct scene *scene, enum panel panel, int natural, int largest) {
  largest = MAX(largest, 0);
  natural = CLAMP(natural, 0, largest);
  int position = CLAMP(natural + scene->view->scroll[panel], 0, largest);
  scene->view->scroll[panel] = position - natural;
  return position;
}

unsigned scene_queue_colour(enum queue queue) {
  switch (queue) {
  case QUEUE_MAIN:
  case QUEUE_PROCESS:
    return STYLE_PLAIN;
  case QUEUE_NEXT_TICK:
    return STYLE_PURPLE;
  case QUEUE_PROMISE:
    return STYLE_BLUE;
  case QUEUE_TIMERS:
    return STYLE_ORANGE;
  default:
    return STYLE_GREEN;
  }
}
