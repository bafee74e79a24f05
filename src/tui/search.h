#ifndef TUI_SEARCH_H
#define TUI_SEARCH_H

#include "model/state.h"

/* The next moment, wrapping round, at which a step with `text` in its label ends or `text` is
 * printed. 0 if there is none. */
uint32_t search_from(struct lens lens, const char *text);

#endif
