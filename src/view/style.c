#include "view/style.h"

enum { BASIC_RED = 1, BASIC_GREEN = 2, BASIC_MAGENTA = 5, BASIC_CYAN = 6 };

/* Each reads on both light and dark backgrounds. */
const struct colour_numbers colours[COLOUR_COUNT] = {
    [COLOUR_BLUE] = {33, BASIC_CYAN},
    [COLOUR_ORANGE] = {166, BASIC_RED},
    [COLOUR_GREEN] = {29, BASIC_GREEN},
    [COLOUR_PURPLE] = {133, BASIC_MAGENTA},
};

static const struct look looks[ROLE_COUNT] = {
    [ROLE_BORDER] = {.emphasis = STYLE_DIM},
    [ROLE_ASIDE] = {.emphasis = STYLE_DIM},
    [ROLE_INTERNAL] = {.emphasis = STYLE_DIM},
    [ROLE_TICK] = {.colour = COLOUR_PURPLE},
    [ROLE_PROMISE] = {.colour = COLOUR_BLUE},
    [ROLE_TIMER] = {.colour = COLOUR_ORANGE},
    [ROLE_OTHER_QUEUE] = {.colour = COLOUR_GREEN},
    [ROLE_KEYWORD] = {.colour = COLOUR_PURPLE},
    [ROLE_LITERAL] = {.colour = COLOUR_GREEN},
    [ROLE_COMMENT] = {.emphasis = STYLE_DIM},
    [ROLE_CHANGED] = {.emphasis = STYLE_BOLD | STYLE_REVERSE},
    [ROLE_ERROR_OUTPUT] = {.colour = COLOUR_ORANGE},
};

struct look style_look(unsigned style) {
  struct look look = looks[style & STYLE_ROLE_MASK];
  look.emphasis |= style & ~(unsigned)STYLE_ROLE_MASK;
  return look;
}

enum role style_of_queue(enum queue queue) {
  switch (queue) {
  case QUEUE_MAIN:
  case QUEUE_PROCESS:
    return ROLE_PLAIN;
  case QUEUE_NEXT_TICK:
    return ROLE_TICK;
  case QUEUE_PROMISE:
    return ROLE_PROMISE;
  case QUEUE_TIMERS:
    return ROLE_TIMER;
  default:
    return ROLE_OTHER_QUEUE;
  }
}
