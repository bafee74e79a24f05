/* (state, settings, size, animation time) → a grid of cells. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "model/state.h"
#include "view/grid.h"

enum level { LEVEL_PHASES, LEVEL_BASIC, LEVEL_TASKS, LEVEL_COUNT };

enum panel { PANEL_NONE, PANEL_SOURCE, PANEL_STACK, PANEL_LOOP, PANEL_OUTPUT, PANEL_COUNT };

enum overlay { OVERLAY_NONE, OVERLAY_HELP, OVERLAY_WHY, OVERLAY_ALIVE };

enum { ANIMATION_MS = 400, ANIMATION_FRAME_MS = 33 };

/* All zeros is the default. */
struct view {
  enum level level;
  enum panel focus;
  bool is_enlarged;
  /* From where each panel would put itself; PANEL_NONE's is the overlay's. Drawing clamps them. */
  int scroll[PANEL_COUNT];
  enum overlay overlay;

  const char *activity;  /* in the header, such as "playing" */
  const char *narration; /* in place of the sentence */
  const char *status;    /* in place of the key bar */
  bool hides_outcome, can_run_again, is_held;
  int64_t asleep_us; /* for how long a live program has been in the wait that is shown */

  uint32_t moved_from; /* the moment that the cursor has just left */
  double remaining;    /* of the animation of that move, from 1 to 0 */

  const struct source *shown_source; /* set by drawing */
};

const char *level_name(enum level level);

struct grid *view_draw(struct lens lens, struct view *view, int width, int height);

/* Whether anything travels on a move between this moment and the lens's. */
bool view_move_is_animated(struct lens lens, uint32_t from);

/* Where each panel is. One that does not fit has no width. */
struct layout {
  struct rectangle panels[PANEL_COUNT], narration;
  bool has_key_bar, is_too_small;
};

struct layout view_layout(const struct view *view, int width, int height);

/* How long a reader needs for what the lens's moment puts on the screen, at normal speed. */
unsigned view_reading_ms(struct lens lens);

/* The title row, and the bottom row of keys or a message, for any screen. */
void view_draw_header(struct grid *grid, const char *left, const char *right);
void view_draw_footer(struct grid *grid, const char *text, bool is_message);

#endif
