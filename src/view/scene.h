/* What the panels share while one screen is drawn. */
#ifndef VIEW_SCENE_H
#define VIEW_SCENE_H

#include "model/queues.h"
#include "view/grid.h"
#include "view/settings.h"
#include "view/share.h"
#include "words/label.h"

struct point {
  int x, y;
};

/* What a panel's contents come to at their largest. */
struct size {
  int width, height;
};

/* Likewise for a queue, as chips. */
struct queue_size {
  int count, widest, width;
};

enum { MICROTASK_QUEUES = QUEUE_COUNT, TASK_QUEUES, ALL_QUEUES, QUEUE_SIZES };

/* What one run will need. */
struct needs {
  struct size panels[PANEL_COUNT];
  struct queue_size queues[QUEUE_SIZES];
  bool is_guessed; /* in part, as the run had not ended */
};

/* A callback or a frame. Panels place these, and they are drawn last, wherever they have got to. */
struct chip {
  uint32_t key; /* the occurrence, FRAME_KEY plus a depth, or 0 for what never moves */
  struct rectangle area;
  unsigned style;
  struct label name;
  uint32_t line; /* at its right end, if there is room; or 0 */
};

#define FRAME_KEY 0x80000000U

/* Where a chip comes from or goes to when it has no place of its own. A y of 0 means nowhere. */
struct landmarks {
  struct point queues[QUEUE_COUNT], waiting, stack_top, stack_bottom, position;
};

struct scene {
  struct lens lens; /* during a move, where that has got to */
  struct lens goal;
  int64_t slept_us; /* since the lens's moment */
  struct view *view;
  const struct needs *needs;
  bool is_compact; /* the screen is too small for a picture */
  struct grid *grid;
  GArray *chips;
  struct landmarks landmarks;
  enum panel_id panel;  /* that is being drawn */
  struct point pointer; /* of a click, if the scene is drawn to see what that hits */
  uint32_t hit;         /* the moment that it leads to, or 0 */
};

/* What a panel is asked for its size with. */
struct sizing {
  const struct needs *needs;
  struct lens lens;
  bool is_compact;
  int screen_width;
  int width; /* its own, once that is known */
};

/* Each is a file, and a row in panels.c. */
struct panel {
  /* Raises its size in `needs` to what the lens's moment takes. It is asked at moments of these
   * kinds, and at the last. */
  void (*measure)(struct lens lens, struct needs *needs);
  unsigned measured_at;
  /* With its frame. All zeros if it has nothing to show in this run. */
  struct extent (*width)(const struct sizing *sizing);
  struct extent (*height)(const struct sizing *sizing);
  void (*draw)(struct scene *scene, struct rectangle area);
};

#define AT_MOMENT(kind) (1U << MOMENT_##kind)

void scene_need(struct size *size, int width, int height);

/* Draws the present panel's frame, and returns what is inside. */
struct rectangle scene_box(struct scene *scene, struct rectangle area, const char *title);

bool scene_is_enlarged(const struct scene *scene);

/* Returns `natural` moved by the panel's scrolling, and keeps that within 0 to `largest`. */
int scene_scroll(struct scene *scene, int natural, int largest);

bool scene_is_pointed_at(const struct scene *scene, struct rectangle area);
/* A click there leads to the moment. */
void scene_link(struct scene *scene, struct rectangle area, uint32_t moment);

#endif
