/* Drawing names a role, and one table says how each role looks. */
#ifndef VIEW_STYLE_H
#define VIEW_STYLE_H

#include "trace/event.h"

enum role {
  ROLE_PLAIN,
  ROLE_BORDER,
  ROLE_ASIDE, /* legends, line numbers, the words of the key bar */
  ROLE_INTERNAL,
  /* The queues' colours are used for nothing else. */
  ROLE_SCRIPT,
  ROLE_TICK,
  ROLE_PROMISE,
  ROLE_TIMER,
  ROLE_POLL,
  ROLE_CHECK,
  ROLE_OTHER_QUEUE,
  ROLE_KEYWORD,
  ROLE_LITERAL,
  ROLE_COMMENT,
  ROLE_ERROR,
  ROLE_CHANGED, /* a value */
  ROLE_BAR,     /* the present line */
  ROLE_BAR_ASIDE,
  ROLE_COUNT
};

/* A style is a role with any of these. */
enum {
  STYLE_ROLE_MASK = 0xff,
  STYLE_BOLD = 0x100,
  STYLE_DIM = 0x200,
  STYLE_REVERSE = 0x400,
  STYLE_UNDERLINE = 0x800,
  STYLE_SOLID = STYLE_BOLD | STYLE_REVERSE
};

enum palette { PALETTE_256, PALETTE_16, PALETTE_8, PALETTE_NONE };

enum { DEFAULT_COLOUR = -1 };

struct look {
  short colour, background; /* in the palette */
  unsigned emphasis;
};

struct look style_look(unsigned style, enum palette palette);

enum role style_of_queue(enum queue queue);

#endif
