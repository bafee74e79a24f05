/* The actions that move the cursor. */
#ifndef TUI_MOVES_H
#define TUI_MOVES_H

#include "tui/viewer.h"

void moves_next_step(struct viewer *viewer);
void moves_previous_step(struct viewer *viewer);
void moves_next_beat(struct viewer *viewer);
void moves_previous_beat(struct viewer *viewer);
void moves_next_line(struct viewer *viewer);
void moves_previous_line(struct viewer *viewer);
void moves_next_phase(struct viewer *viewer);
void moves_previous_phase(struct viewer *viewer);
void moves_next_turn(struct viewer *viewer);
void moves_previous_turn(struct viewer *viewer);
void moves_to_start(struct viewer *viewer);
void moves_to_end(struct viewer *viewer);
void moves_to_slowest(struct viewer *viewer);
void moves_to_cause(struct viewer *viewer);
void moves_back_from_cause(struct viewer *viewer);

#endif
