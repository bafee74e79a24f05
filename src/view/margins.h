/* What stands above and below the panels: the title row, the sentence and the keys. */
#ifndef VIEW_MARGINS_H
#define VIEW_MARGINS_H

#include "view/scene.h"

void margins_draw_header(struct scene *scene, struct rectangle area);
void margins_draw_narration(struct scene *scene, struct rectangle area);

/* In each item the first word is a key. Two spaces stand between items. */
void margins_draw_keys(struct grid *grid, struct rectangle area, const char *keys);

#endif
