/* In place of a run: a source that does not compile, with each error at its line. */
#ifndef TUI_BUILD_ERRORS_H
#define TUI_BUILD_ERRORS_H

#include "tui/viewer.h"

/* Returns true if it has used the key, or if that makes no sense without a run. */
bool build_errors_key(struct viewer *viewer, const struct key *key, const struct action *action);
struct grid *build_errors_draw(struct viewer *viewer);

#endif
