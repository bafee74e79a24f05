/* How a loop is to be drawn. */
#ifndef VIEW_SETTINGS_H
#define VIEW_SETTINGS_H

#include "model/state.h"

enum level { LEVEL_PHASES, LEVEL_BASIC, LEVEL_TASKS, LEVEL_COUNT };

static inline const char *level_name(enum level level) {
  static const char *const names[LEVEL_COUNT] = {"phases", "basic", "tasks"};
  return names[level];
}

/* Panels are numbered from 1, in the order of the layout. */
enum { NO_PANEL, MOST_PANELS = 15 };

enum { ANIMATION_MS = 400, ANIMATION_FRAME_MS = 33 };

struct view;

/* Text in a box over the panels. */
struct overlay {
  const char *title;
  char *(*text)(struct lens lens, const struct view *view, int width); /* the caller frees it */
  const char *keys; /* for the key bar, if it has its own */
  bool shows_end;   /* of a text that is too long */
  bool is_help;     /* it is about no moment, and so does not stay open as the cursor moves */
};

/* All zeros is the default. */
struct view {
  enum level level;
  int focus; /* a panel */
  bool is_enlarged;
  /* From where each panel would put itself; NO_PANEL's is the overlay's. Drawing clamps them. */
  int scroll[MOST_PANELS + 1];
  const struct overlay *overlay;
  uint32_t chosen_variable;

  const char *activity;  /* in the header, such as "playing" */
  const char *hint;      /* after the sentence */
  const char *narration; /* in place of the sentence */
  const char *key_bar;
  const char *status; /* in place of the key bar */
  bool hides_outcome, is_held;
  int64_t asleep_us; /* for how long a live program has been in the wait that is shown */

  uint32_t moved_from; /* the moment that the cursor has just left */
  double remaining;    /* of the animation of that move, from 1 to 0 */

  const struct source *shown_source; /* set by drawing */
};

#endif
