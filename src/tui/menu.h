/* The list of lessons, which also takes a pasted snippet. */
#ifndef TUI_MENU_H
#define TUI_MENU_H

#include "session/course.h"
#include "tui/action.h"
#include "tui/terminal.h"

struct menu {
  struct course *course;
  GHashTable *finished; /* targets */
  int selected;
  GString *snippet; /* NULL unless one is being pasted or typed */
  bool runs_when_pasted;
  const char *notice;
};

enum menu_choice { MENU_STAY, MENU_QUIT, MENU_LESSON, MENU_SNIPPET };

/* It lists only what can be run. With no directory, that is the built-in course. On failure the
 * menu stays as it was. */
bool menu_load(struct menu *menu, const char *directory, const struct runtime_options *options,
               GError **error);
/* The lesson with this target or, for NULL, the first that is not finished. */
void menu_select(struct menu *menu, const char *target);
void menu_clear(struct menu *menu);

enum menu_choice menu_key(struct menu *menu, const struct key *key, const struct action *action,
                          int width, int height);
struct grid *menu_draw(const struct menu *menu, const char *status, int width, int height);

/* Applies a key to text that is being typed. Returns false if it is no editing key. */
bool edit_text(GString *text, const struct key *key);

#endif
