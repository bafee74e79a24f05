/* The table of panels, and what a run needs of them. */
#ifndef VIEW_PANELS_H
#define VIEW_PANELS_H

#include "view/scene.h"

extern const struct panel *const panels[PANEL_COUNT];

/* The run is known ahead, so this is worked out once. While a live one is young, it may still grow.
 * It lives as long as the loop. */
const struct needs *panels_needs(struct lens lens);

#endif
