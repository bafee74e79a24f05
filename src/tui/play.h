/* The actions that play a run. */
#ifndef TUI_PLAY_H
#define TUI_PLAY_H

#include "tui/viewer.h"

void play_toggle(struct viewer *viewer);
void play_faster(struct viewer *viewer);
void play_slower(struct viewer *viewer);

#endif
