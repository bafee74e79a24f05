/* Everything that a key can do. Keys, help and the key bar all come from this one table, and the
 * manual is tested against it. */
#ifndef VIEW_ACTIONS_H
#define VIEW_ACTIONS_H

enum action {
  ACTION_NEXT_STEP,
  ACTION_PREVIOUS_STEP,
  ACTION_NEXT_BEAT,
  ACTION_PREVIOUS_BEAT,
  ACTION_NEXT_LINE,
  ACTION_PREVIOUS_LINE,
  ACTION_NEXT_PHASE,
  ACTION_PREVIOUS_PHASE,
  ACTION_NEXT_TURN,
  ACTION_PREVIOUS_TURN,
  ACTION_START,
  ACTION_END,
  ACTION_SLOWEST,
  ACTION_SEARCH,
  ACTION_PLAY,
  ACTION_FASTER,
  ACTION_SLOWER,
  ACTION_MOTION,
  ACTION_WHY,
  ACTION_ALIVE,
  ACTION_QUIZ,
  ACTION_OTHER_SIDE,
  ACTION_VIEW,
  ACTION_INTERNALS,
  ACTION_FOCUS,
  ACTION_ENLARGE,
  ACTION_SCROLL_DOWN,
  ACTION_SCROLL_UP,
  ACTION_EDIT,
  ACTION_RERUN,
  ACTION_STRAIGHTEN,
  ACTION_SAVE,
  ACTION_NEXT_LESSON,
  ACTION_LESSONS,
  ACTION_HELP,
  ACTION_QUIT,
  ACTION_COUNT
};

enum { KEYS_PER_ACTION = 2 };

struct binding {
  const char *keys[KEYS_PER_ACTION]; /* as the manual names them */
  const char *description;
  const char *in_key_bar; /* or NULL */
};

extern const struct binding bindings[ACTION_COUNT];

/* ACTION_COUNT if the key does nothing. */
enum action action_for_key(const char *key);

static inline const char *action_key(enum action action) {
  return bindings[action].keys[0];
}

/* The caller frees these. Help has two columns if they fit. */
char *actions_help(int width);
char *actions_key_bar(int width);

#endif
