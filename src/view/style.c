#include "view/style.h"

enum { NONE = DEFAULT_COLOUR, RED = 1, GREEN, BLUE = 4, MAGENTA, CYAN, BRIGHT = 8 };

/* Each colour reads on both light and dark backgrounds. The bar brings its own. */
static const struct {
  short colours[PALETTE_NONE], background;
  unsigned emphasis, instead; /* that, where the palette has no colour for it */
} looks[ROLE_COUNT] = {
    [ROLE_PLAIN] = {{NONE, NONE, NONE}},
    [ROLE_BORDER] = {{244, NONE, NONE}, .instead = STYLE_DIM},
    [ROLE_ASIDE] = {{244, NONE, NONE}, .instead = STYLE_DIM},
    [ROLE_INTERNAL] = {{NONE, NONE, NONE}, .emphasis = STYLE_DIM},
    [ROLE_SCRIPT] = {{245, NONE, NONE}},
    [ROLE_TICK] = {{133, MAGENTA, MAGENTA}},
    [ROLE_PROMISE] = {{33, BRIGHT + BLUE, BLUE}},
    [ROLE_TIMER] = {{166, RED, RED}},
    [ROLE_POLL] = {{29, GREEN, GREEN}},
    [ROLE_CHECK] = {{37, CYAN, CYAN}},
    [ROLE_OTHER_QUEUE] = {{103, NONE, NONE}},
    [ROLE_KEYWORD] = {{67, NONE, NONE}, .instead = STYLE_BOLD},
    [ROLE_LITERAL] = {{137, NONE, NONE}},
    [ROLE_COMMENT] = {{244, NONE, NONE}, .instead = STYLE_DIM},
    [ROLE_ERROR] = {{167, BRIGHT + RED, NONE}, .instead = STYLE_BOLD},
    [ROLE_CHANGED] = {{NONE, NONE, NONE}, .emphasis = STYLE_BOLD | STYLE_UNDERLINE},
    [ROLE_BAR] = {{231, NONE, NONE}, .background = 238, .instead = STYLE_REVERSE},
    [ROLE_BAR_ASIDE] = {{252, NONE, NONE}, .background = 238, .instead = STYLE_REVERSE},
};

struct look style_look(unsigned style, enum palette palette) {
  enum role role = style & STYLE_ROLE_MASK;
  struct look look = {NONE, NONE, looks[role].emphasis | (style & ~(unsigned)STYLE_ROLE_MASK)};
  if (palette != PALETTE_NONE)
    look.colour = looks[role].colours[palette];
  if (look.colour == NONE)
    look.emphasis |= looks[role].instead;
  else if (looks[role].background)
    look.background = looks[role].background;
  return look;
}

enum role style_of_queue(enum queue queue) {
  static const enum role roles[QUEUE_COUNT] = {
      [QUEUE_MAIN] = ROLE_SCRIPT,     [QUEUE_PROCESS] = ROLE_SCRIPT, [QUEUE_NEXT_TICK] = ROLE_TICK,
      [QUEUE_PROMISE] = ROLE_PROMISE, [QUEUE_TIMERS] = ROLE_TIMER,   [QUEUE_POLL] = ROLE_POLL,
      [QUEUE_CHECK] = ROLE_CHECK};
  return roles[queue] ? roles[queue] : ROLE_OTHER_QUEUE;
}
