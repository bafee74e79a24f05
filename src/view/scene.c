#include "view/scene.h"

void scene_need(struct size *size, int width, int height) {
  *size = (struct size){MAX(size->width, width), MAX(size->height, height)};
}

struct rectangle scene_box(struct scene *scene, struct rectangle area, const char *title) {
  bool has_focus = scene->view->focus == scene->panel;
  return grid_box(scene->grid, area, title,
                  has_focus ? (struct border){STYLE_BOLD, STYLE_SOLID, false} : PLAIN_BORDER);
}

bool scene_is_enlarged(const struct scene *scene) {
  return scene->view->is_enlarged && scene->view->focus == scene->panel;
}

int scene_scroll(struct scene *scene, int natural, int largest) {
  int *scroll = &scene->view->scroll[scene->panel];
  largest = MAX(largest, 0);
  natural = CLAMP(natural, 0, largest);
  int position = CLAMP(natural + *scroll, 0, largest);
  *scroll = position - natural;
  return position;
}

bool scene_is_pointed_at(const struct scene *scene, struct rectangle area) {
  return rectangles_meet(area, (struct rectangle){scene->pointer.x, scene->pointer.y, 1, 1});
}

void scene_link(struct scene *scene, struct rectangle area, uint32_t moment) {
  if (scene_is_pointed_at(scene, area))
    scene->hit = moment;
}
