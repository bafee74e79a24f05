/* A band for each of a run's loops, on one scale of time. */
#ifndef VIEW_BANDS_H
#define VIEW_BANDS_H

#include "view/scene.h"

/* 0 for a run that has only one. */
int bands_count(const struct loop *loop);
void bands_draw(struct scene *scene, struct rectangle area);

#endif
