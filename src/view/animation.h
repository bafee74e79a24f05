/* A move is shown as the moments that it passes, one after another, each with at most one chip on
 * its way. So every picture is of a state that the loop was in. */
#ifndef VIEW_ANIMATION_H
#define VIEW_ANIMATION_H

#include "view/scene.h"

/* How long the move from that moment takes at normal speed; 0 if there is nothing to see. */
int animation_duration_ms(struct lens lens, uint32_t from);

/* Where a move has got to. */
struct instant {
  uint32_t moment;
  bool has_flight; /* to where the moment puts its chip, from where that was before */
  double progress;
  int64_t slept_us;
};

struct instant animation_instant(struct lens lens, const struct view *view);

/* Draws the scene's chips, on their way from where they are in `before`. That may be NULL. */
void animation_draw_chips(struct scene *scene, const struct scene *before, double progress);

#endif
