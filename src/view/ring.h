/* The loop as a ring of phases, with the microtask queues inside it. */
#ifndef VIEW_RING_H
#define VIEW_RING_H

#include "view/scene.h"

enum { RING_LEAST_WIDTH = 46, RING_LEAST_HEIGHT = 9 };

struct extent ring_width(const struct needs *needs);
struct extent ring_height(const struct needs *needs, int width);
void ring_draw(struct scene *scene, struct rectangle area);

#endif
