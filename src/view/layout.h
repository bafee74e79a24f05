/* Where everything goes on a screen of a given size. */
#ifndef VIEW_LAYOUT_H
#define VIEW_LAYOUT_H

#include "view/scene.h"

enum { SMALLEST_WIDTH = 24, SMALLEST_HEIGHT = 6 };

struct layout {
  struct rectangle places[PANEL_COUNT];        /* one that does not fit has no width */
  struct rectangle header, narration, key_bar; /* likewise */
  bool is_compact, is_too_small;
};

struct layout layout_of(struct lens lens, const struct view *view, int width, int height);

/* NO_PANEL if there is none. */
enum panel_id layout_panel_at(const struct layout *layout, int x, int y);

/* Takes the places of these panels, a set of their numbers, and returns the area that they had. */
struct rectangle layout_take(struct layout *layout, unsigned set);

#endif
