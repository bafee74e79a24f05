/* Draws callbacks in flight over a screen that already shows where they land, so that a key never
 * has to wait for it. A move backwards is the same flight in reverse. */
#ifndef VIEW_ANIMATION_H
#define VIEW_ANIMATION_H

#include "view/scene.h"

/* Whether anything travels on a move between this moment and the lens's. */
bool animation_is_needed(struct lens lens, uint32_t from);

/* The phase that the marker has reached on its walk round the ring. */
enum phase animation_phase(const struct scene *scene);

void animation_draw(struct scene *scene);

#endif
