#include "view/scene.h"

#include "view/label.h"

uint32_t scene_site(struct lens lens) {
  const struct model *model = lens.model;
  const struct moment *moment = lens_moment(lens);
  if (moment->kind == MOMENT_NOTE && model_note(model, moment->subject)->site)
    return model_note(model, moment->subject)->site;
  if (moment->kind == MOMENT_END) {
    const struct note *error = state_note(model, moment->subject, NOTE_ERROR);
    if (error && error->site)
      return error->site;
  }
  if (moment->kind == MOMENT_EXIT && model->last_error && model->exit_status)
    return model_note(model, model->last_error)->site;
  if (moment->frame)
    return model_frame(model, moment->frame)->site;
  if (moment->kind != MOMENT_BEGIN && moment->kind != MOMENT_END)
    return 0;
  uint32_t body = model_origin_of(model, moment->subject)->body;
  return body ? body : label_site(model, moment->subject);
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
