/* The timeline of a narrowed run: a row for each step, with its wait and its run to scale. */
#ifndef VIEW_WATERFALL_H
#define VIEW_WATERFALL_H

#include "view/scene.h"

void waterfall_draw(struct scene *scene, struct rectangle area);

#endif
