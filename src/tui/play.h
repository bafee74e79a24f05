/* The actions by which the viewer leads: playing, and the quiz. */
#ifndef TUI_PLAY_H
#define TUI_PLAY_H

#include "tui/viewer.h"

void play_toggle(struct viewer *viewer);
void play_faster(struct viewer *viewer);
void play_slower(struct viewer *viewer);
void play_toggle_quiz(struct viewer *viewer);

#endif
