/* The only part that knows ncurses: grids go out, and named keys come in. */
#ifndef TUI_TERMINAL_H
#define TUI_TERMINAL_H

#include "view/grid.h"

/* Keys have the names of the action table. Beyond those there are Esc, Enter, Backspace, Ctrl-D,
 * Resize, PasteStart, PasteEnd, and, with a position, Click, WheelUp and WheelDown. Any other byte
 * stands for itself. */
struct key {
  char name[16];
  int x, y;
};

static inline bool key_is(const struct key *key, const char *name) {
  return g_str_equal(key->name, name);
}

/* How many lines it scrolls by, on a screen that has only one thing to scroll. */
static inline int key_scroll(const struct key *key) {
  return key_is(key, "J") + key_is(key, "WheelDown") - key_is(key, "K") - key_is(key, "WheelUp");
}

bool terminal_open(GError **error);
void terminal_close(void);

/* To be watched for input, but read only with terminal_read_key. */
int terminal_input_fd(void);
bool terminal_read_key(struct key *key);

void terminal_size(int *width, int *height);
void terminal_show(const struct grid *grid);

/* Gives the terminal back, for an editor or a stop, and takes it again. */
void terminal_release(void);
void terminal_resume(void);

#endif
