/* Runs a source once it has been changed, or a copy of it. */
#ifndef TUI_EDITING_H
#define TUI_EDITING_H

#include "tui/viewer.h"

void editing_edit(struct viewer *viewer);
void editing_straighten(struct viewer *viewer);

void editing_open_snippet(struct viewer *viewer, const char *name, const char *text);

#endif
