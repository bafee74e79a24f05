/* Everything that a key can do. The manual is tested against it. */
#ifndef TUI_ACTIONS_H
#define TUI_ACTIONS_H

#include "tui/action.h"

extern const struct action actions[];

#endif
