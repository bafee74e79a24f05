/* What the panels share while one frame is drawn. Each panel is a file with one function here. */
#ifndef VIEW_SCENE_H
#define VIEW_SCENE_H

#include "view/view.h"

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
};

void source_panel_draw(struct scene *scene, struct rectangle area);
void stack_panel_draw(struct scene *scene, struct rectangle area);
void loop_panel_draw(struct scene *scene, struct rectangle area);
void output_panel_draw(struct scene *scene, struct rectangle area);
void animation_draw(struct scene *scene);
/* The phase that the marker has reached on its walk round the ring. */
enum phase animation_phase(const struct scene *scene);

/* The site that the moment is about, or 0. */
uint32_t scene_site(struct lens lens);

/* Draws a panel's frame and returns its inside. */
struct rectangle scene_box(struct scene *scene, enum panel panel, struct rectangle area,
                           const char *title);

/* Returns `natural` moved by the panel's scrolling, and keeps that within 0 to `largest`. */
int scene_scroll(struct scene *scene, enum panel panel, int natural, int largest);

unsigned scene_queue_colour(enum queue queue);

#endif
