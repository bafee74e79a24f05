/* Drawing names a role, and one table says how each role looks. */
#ifndef VIEW_STYLE_H
#define VIEW_STYLE_H

#include "trace/event.h"

enum role {
  ROLE_PLAIN,
  ROLE_BORDER,
  ROLE_ASIDE, /* legends, line numbers, the key bar */
  ROLE_INTERNAL,
  ROLE_TICK,
  ROLE_PROMISE,
  ROLE_TIMER,
  ROLE_OTHER_QUEUE,
  ROLE_KEYWORD,
  ROLE_LITERAL,
  ROLE_COMMENT,
  ROLE_ERROR_OUTPUT,
  ROLE_CHANGED, /* a value */
  ROLE_COUNT
};

/* A style is a role with any of these. */
enum { STYLE_ROLE_MASK = 0xff, STYLE_BOLD = 0x100, STYLE_DIM = 0x200, STYLE_REVERSE = 0x400 };

enum colour {
  COLOUR_DEFAULT,
  COLOUR_BLUE,
  COLOUR_ORANGE,
  COLOUR_GREEN,
  COLOUR_PURPLE,
  COLOUR_COUNT
};

/* A colour's number among xterm's 256, and among the eight that any terminal has. */
struct colour_numbers {
  short xterm, basic;
};

extern const struct colour_numbers colours[COLOUR_COUNT];

struct look {
  enum colour colour;
  unsigned emphasis; /* STYLE_BOLD, STYLE_DIM, STYLE_REVERSE */
};

struct look style_look(unsigned style);

enum role style_of_queue(enum queue queue);

#endif
