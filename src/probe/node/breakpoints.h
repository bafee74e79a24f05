/* Sets a breakpoint at each position of the user's scripts, through the inspector's protocol. */
#ifndef PROBE_NODE_BREAKPOINTS_H
#define PROBE_NODE_BREAKPOINTS_H

#include "probe/v8/debug_hooks.h"
#include "probe/v8/js.h"

#include <uv.h>

struct function {
  GPtrArray *breakpoints; /* the protocol's names for those that are still set */
  uint32_t watched;       /* positions */
  uint32_t spent;         /* line steps */
  bool is_used_up;
};

struct breakpoint {
  struct function *function;
  bool is_beyond; /* it lies past the positions that are watched, and only tells of leaving them */
};

/* Call it before the program has run. It costs little until the debugger is enabled. */
void breakpoints_connect(uv_loop_t *uv, const struct debug_hooks *hooks);
/* Enables the debugger if line steps are wanted from here on. `may_hide_users_code`: only a line
 * step could show that this step runs any. */
void breakpoints_before_step(bool may_hide_users_code);

/* The inspector has told of a script: the parameters of Debugger.scriptParsed. */
void breakpoints_note_script(napi_value script);
/* Sets those of the user's scripts that have been noted. Returns true if one was no ES module. */
bool breakpoints_set_noted(void);

/* The function that starts at this site is about to be called back. It may lie beyond the part of a
 * large script that is watched. */
void breakpoints_watch_callback(uint32_t body);

/* The one that the program is at. NULL if it is somebody else's. */
const struct breakpoint *breakpoints_reached(void);

/* Lets the function run at full speed. */
void breakpoints_remove(struct function *function);

/* The program has ended, and Node is taking itself apart. */
void breakpoints_finish(void);

#endif
