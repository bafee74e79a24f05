/* Saves the run so far as a recording. */
#ifndef TUI_SAVE_H
#define TUI_SAVE_H

#include "tui/viewer.h"

void save_ask(struct viewer *viewer);

#endif
