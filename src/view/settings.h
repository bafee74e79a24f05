/* How a loop is to be drawn. */
#ifndef VIEW_SETTINGS_H
#define VIEW_SETTINGS_H

#include "words/comparison.h"

/* In the order in which Tab visits them. */
enum panel_id {
  NO_PANEL,
  PANEL_SOURCE,
  PANEL_STACK,
  PANEL_LOOP,
  PANEL_OUTPUT,
  PANEL_WAITING,
  PANEL_PROMISES,
  PANEL_TIMELINE,
  PANEL_COUNT
};

enum { ANIMATION_MS = 640 /* at most */, ANIMATION_FRAME_MS = 30 };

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
  enum panel_id focus;
  bool is_enlarged;
  /* From where each panel would put itself; NO_PANEL's is the overlay's. Drawing clamps them. */
  int scroll[PANEL_COUNT];
  const struct overlay *overlay;
  uint32_t chosen_variable;
  const GArray *findings; /* for their overlay */
  uint32_t chosen_finding;
  int zoom; /* of the timeline: 0 names each step, and each level beyond takes in more */

  /* With the run before the source was edited; or NULL. */
  const struct revision *revision;
  const struct comparison *comparison;

  const char *activity;  /* in the header, such as "playing" */
  const char *hint;      /* after the sentence */
  const char *narration; /* in place of the sentence */
  const char *key_bar;
  const char *status; /* in place of the key bar */
  bool status_has_keys, hides_outcome, is_held;
  int64_t asleep_us; /* for how long a live program has been in the wait that is shown */

  uint32_t moved_from; /* the moment that the cursor has just left */
  double remaining;    /* of the animation of that move, from 1 to 0 */

  const struct source *shown_source; /* set by drawing */
};

#endif
