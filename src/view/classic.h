/* The lower half of the classic picture: the queue, and the loop that takes from it to the stack.
 */
#ifndef VIEW_CLASSIC_H
#define VIEW_CLASSIC_H

#include "view/scene.h"

enum { CLASSIC_LEAST_WIDTH = 38, CLASSIC_LEAST_HEIGHT = 7 };

struct extent classic_width(const struct sizing *sizing);
struct extent classic_height(const struct sizing *sizing);
void classic_draw(struct scene *scene, struct rectangle area);

#endif
