/* What a key does. Keys, help and the key bar all come from one table of these. */
#ifndef TUI_ACTION_H
#define TUI_ACTION_H

#include <stdbool.h>

struct viewer;
typedef void action_handler(struct viewer *viewer);

enum action_flag {
  ACTION_CLOSES_HELP = 1,
  ACTION_CLEARS_VERDICT = 2, /* of the quiz */
  ACTION_GOES_ON = 4,        /* as a clicker's key may: a quiz takes it for its own */
  ACTION_OPENS_LESSON = 8,   /* in the list */
  ACTION_QUITS = 16,         /* on any screen, and ahead of keys that are still waiting */
  ACTION_STAYS_IN_BAR = 32,  /* however narrow that is */
  ACTION_LEAVES_BAR_FIRST = 64,
  ACTION_NEEDS_NO_RUN = 128,
  ACTION_ASKS = 256, /* the keys after it are text */
  ACTION_NAVIGATES = ACTION_CLOSES_HELP | ACTION_CLEARS_VERDICT,
};

enum { KEYS_PER_ACTION = 2, TO_END_OF_LIST = 1000 };

/* A table of them ends with one that has no handler, and nothing else. */
struct action {
  const char *heading;               /* in the help, if a group starts here */
  const char *keys[KEYS_PER_ACTION]; /* as the manual names them */
  const char *description;           /* NULL if the one before it has one for both */
  const char *in_key_bar;            /* or NULL */
  action_handler *run;
  action_handler *in_overlay; /* what it does instead while one is open; or NULL */
  unsigned flags;
  int list_move; /* how far it moves the selection among the lessons */
};

/* Each returns the end of the table if there is none. */
const struct action *action_for_key(const struct action *table, const char *key);
const struct action *action_with_handler(const struct action *table, action_handler *handler);

/* The caller frees these. Help has two columns if they fit. */
char *action_help(const struct action *table, int width);
char *action_key_bar(const struct action *table, int width);

#endif
