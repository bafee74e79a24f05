/* The viewer without its terminal: keys and time go in, and grids come out. */
#ifndef TUI_VIEWER_H
#define TUI_VIEWER_H

#include "session/cursor.h"
#include "tui/menu.h"
#include "tui/quiz.h"
#include "tui/scratch.h"
#include "view/actions.h"
#include "view/view.h"

struct viewer_options {
  struct session_options session;
  enum level level;
  bool internals, animates;
  double speed;
};

struct viewer {
  uv_loop_t *uv;
  struct viewer_options options;
  void (*on_change)(void *data); /* events have come, so it may want to be drawn */
  void *data;
  int64_t now; /* in milliseconds; whoever drives the viewer sets it */
  int width, height;
  bool wants_to_quit;

  struct menu menu;
  bool shows_menu;
  char *lesson; /* the demo that was opened last */
  struct scratch scratch;

  struct target *target;
  struct session *session; /* NULL until something is opened */
  int64_t started_at;
  struct cursor cursor;
  GQueue typed_ahead;

  struct view view;
  int64_t moved_at;
  struct quiz quiz;
  char *status;
  enum action prompting; /* for the text that this action needs; ACTION_COUNT if not */
  GString *typed;
  char *last_search;
  bool is_pasting;
};

/* Takes the target over, whether or not it succeeds. With none it starts at the list of lessons. */
bool viewer_start(struct viewer *viewer, struct target *target, GError **error);
/* Returns the directory of copies if it holds work; see scratch_finish. */
char *viewer_finish(struct viewer *viewer);

void viewer_key(struct viewer *viewer, const struct key *key);

/* Brings it up to `now`, and draws it. */
struct grid *viewer_draw(struct viewer *viewer);

/* When it next has to be drawn if nothing happens, or INT64_MAX. */
int64_t viewer_deadline(const struct viewer *viewer);

/* For the files that make up the viewer. */

void viewer_say(struct viewer *viewer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* runs.c: the actions that start a run or save one. */
bool runs_open(struct viewer *viewer, struct target *target, GError **error);
void runs_close(struct viewer *viewer);
void runs_show_menu(struct viewer *viewer);
void runs_menu_key(struct viewer *viewer, const struct key *key);
void runs_next_lesson(struct viewer *viewer);
void runs_again(struct viewer *viewer);
void runs_edit(struct viewer *viewer);
void runs_straighten(struct viewer *viewer);
void runs_other_side(struct viewer *viewer);
void runs_save(struct viewer *viewer, const char *path);

#endif
