/* Typing to the program's standard input. */
#ifndef TUI_INPUT_H
#define TUI_INPUT_H

#include "tui/viewer.h"

void input_ask(struct viewer *viewer);
void input_end(struct viewer *viewer);

/* Whether the program, as far as it has come, waits for what may be typed. */
bool input_is_awaited(const struct viewer *viewer);

#endif
