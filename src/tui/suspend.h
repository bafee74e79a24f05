/* Gives the terminal away: to the shell at Ctrl-Z, and to an editor. */
#ifndef TUI_SUSPEND_H
#define TUI_SUSPEND_H

#include "session/session.h"

/* Stops loopscope and the program of `session`, which may be NULL. Returns when they go on. */
void suspend_self(struct session *session);

/* Runs $EDITOR on the file. If the editor is stopped, it does as suspend_self does. */
bool suspend_for_editor(struct session *session, const char *path, GError **error);

#endif
