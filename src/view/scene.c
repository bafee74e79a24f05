#include "view/scene.h"

int scene_scroll(struct scene *scene, int natural, int largest) {
  largest = MAX(largest, 0);
  natural = CLAMP(natural, 0, largest);
  int position = CLAMP(natural + *scene->scroll, 0, largest);
  *scene->scroll = position - natural;
  return position;
}
