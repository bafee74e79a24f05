/* Which panels there are, and where everything goes on a screen of a given size. */
#ifndef VIEW_LAYOUT_H
#define VIEW_LAYOUT_H

#include "view/scene.h"

enum { SMALLEST_WIDTH = 24, SMALLEST_HEIGHT = 6 };

struct layout {
  struct place {
    const struct panel *panel;
    struct rectangle area; /* it has no width if the panel does not fit */
  } places[MOST_PANELS + 1];
  int panel_count;
  struct rectangle narration;
  bool has_key_bar, is_too_small;
};

struct layout layout_of(const struct view *view, int width, int height);

/* NO_PANEL if there is none. */
int layout_panel_at(const struct layout *layout, int x, int y);

#endif
