/* The state of the viewer, and the few means that every action has. */
#ifndef TUI_VIEWER_H
#define TUI_VIEWER_H

#include "session/cursor.h"
#include "tui/action.h"
#include "tui/guess.h"
#include "tui/menu.h"
#include "tui/scratch.h"
#include "view/settings.h"

struct viewer_options {
  struct session_options session;
  const char *course; /* its directory, or NULL for the built-in one */
  enum level level;
  bool keeps_level; /* whatever a lesson asks for */
  bool internals, animates;
  double speed;
};

/* A line of text that an action needs. */
struct prompt {
  char *(*question)(const struct viewer *viewer); /* the caller frees it */
  void (*on_answer)(struct viewer *viewer, const char *text);
  void (*on_end_of_file)(struct viewer *viewer, const char *text); /* Ctrl-D; or NULL */
};

/* Of which callback runs next. */
struct quiz {
  bool is_on;
  bool seeks; /* it is on its way to a question */
  unsigned right, asked;
  uint32_t scored_until; /* a question that is asked again does not count */
};

#define NOT_MOVED (INT64_MIN / 2)

struct search {
  char *text; /* the latest, or NULL */
  bool is_under_way, is_from_start;
  uint32_t next_step, end_step;
  uint32_t printed; /* the moment at which the output has the text, or 0 */
};

struct viewer {
  const struct action *actions;
  uv_loop_t *uv;
  struct viewer_options options;
  void (*on_change)(void *data); /* events have come, so it may want to be drawn */
  void *data;
  int64_t now; /* in milliseconds; whoever drives the viewer sets it */
  int width, height;
  bool wants_to_quit;

  struct menu menu;
  bool shows_menu;
  char *lesson; /* the target of the one that was opened last */
  struct scratch scratch;

  struct target *target;
  struct session *session; /* NULL until something is opened */
  int64_t started_at;
  bool has_met_source, has_finished, has_chosen_loop; /* of this target */
  struct revision *revision;                          /* NULL until its source has been edited */
  struct comparison *comparison;                      /* likewise */
  struct cursor cursor;
  GQueue typed_ahead;

  struct view view;
  int64_t moved_at;       /* when the animation began, or NOT_MOVED */
  int move_ms;            /* how long it takes at normal speed */
  GArray *findings;       /* NULL until they are asked for */
  uint32_t findings_edge; /* how many moments there were then */
  uint32_t slow_step;     /* that was last gone to */
  int64_t findings_time;
  GHashTable *places;    /* by loop: the moment at which the cursor left it; or NULL */
  struct strand *strand; /* to which the run is narrowed, or NULL */
  struct quiz quiz;
  struct guess guess;
  char *verdict; /* on an answer, in place of the sentence until the cursor moves on */
  char *status;
  const struct prompt *prompt; /* that is being answered, or NULL */
  GString *typed;
  struct search search;
  bool is_pasting;
};

/* In place of the key bar, until the next key. */
void viewer_say(struct viewer *viewer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* `error` may be NULL. Returns true if it is. */
bool viewer_say_error(struct viewer *viewer, const GError *error);

void viewer_ask(struct viewer *viewer, const struct prompt *prompt);

/* For a sentence that offers an action. */
const char *viewer_key_for(const struct viewer *viewer, action_handler *handler);

void viewer_quit(struct viewer *viewer);

#endif
