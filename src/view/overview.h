/* Many steps in few columns: the strip in the title row, and the timeline from afar. */
#ifndef VIEW_OVERVIEW_H
#define VIEW_OVERVIEW_H

#include "view/lanes.h"
#include "view/scene.h"

void overview_draw_strip(struct scene *scene, struct rectangle area);

/* The zoom at which the whole run fits in so many columns. */
int overview_widest_zoom(struct lens lens, int columns);
/* A row for each lane, and the axis. Returns what it spans, for the frame. */
struct label overview_draw(struct scene *scene, const struct lanes *lanes, struct rectangle area,
                           int zoom);

#endif
