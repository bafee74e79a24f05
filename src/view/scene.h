/* What the panels share while one screen is drawn. */
#ifndef VIEW_SCENE_H
#define VIEW_SCENE_H

#include "view/grid.h"
#include "view/settings.h"

struct point {
  int x, y;
};

enum { MOST_PLACED = 64 };

/* Where things were drawn, for the animation. A y of 0 means nowhere. */
struct landmarks {
  struct point queue_head[QUEUE_COUNT], waiting_end[QUEUE_COUNT];
  struct point ring[PHASE_COUNT];
  struct point stack_bottom;
  struct {
    uint32_t id;
    struct point point;
  } placed[MOST_PLACED];
  int placed_count;
  uint32_t longest_lane;
  const struct source *source;
  struct rectangle source_area;
  uint32_t first_source_row; /* in the lesson's shown lines */
};

struct scene {
  struct lens lens;
  struct view *view;
  struct grid *grid;
  struct landmarks landmarks;
  int *scroll; /* of the panel that is being drawn */
};

/* Each is a file, and a row in layout.c. */
struct panel {
  char *(*title)(const struct scene *scene); /* the caller frees it */
  /* The box has been drawn round `area`, and may be written on. */
  void (*draw)(struct scene *scene, struct rectangle area, struct rectangle inside);
};

/* Returns `natural` moved by the panel's scrolling, and keeps that within 0 to `largest`. */
int scene_scroll(struct scene *scene, int natural, int largest);

#endif
