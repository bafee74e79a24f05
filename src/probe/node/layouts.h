/* Which variables a function has at each of its positions, and where. Each is worked out once. */
#ifndef PROBE_NODE_LAYOUTS_H
#define PROBE_NODE_LAYOUTS_H

#include "probe/node/stack.h"
#include "probe/v8/frames.h"

enum { LAYOUT_MOST_VARIABLES = 200 };

struct layout {
  struct map *map; /* of its script; or NULL */
  uint32_t position;
  const GArray *variables;     /* struct frame_variable, innermost first */
  const GPtrArray *parameters; /* their names, in order */
  const GPtrArray *globals;    /* that a script with no module around it declares; or NULL */
  GHashTable *mentions;        /* the names that it uses; NULL for a top level */
  const GPtrArray *mentioned;  /* the same, as a list */
  const char *own_name;        /* if it is a function expression that uses that */
  /* V8 marks these only where the program could tell. Elsewhere they hold what they last did. */
  GPtrArray *pending;
  GPtrArray *misplaced; /* for these V8 names the registers of stand-ins, which are never set */
  int32_t block;        /* the token that opens the innermost one */
  bool has_own_this, has_outer_this; /* which it uses */
  bool is_top_level;
  bool is_outermost_only; /* the variables of its inner scopes do not apply */
};

struct standpoint {
  frame_pointer frame;
  const struct users_frame *place;
  bool is_stopped; /* at a line step, rather than in a call or at an `await` */
  bool is_returning;
  const struct layout *last_stop; /* of this call; or NULL */
};

void layouts_start(void);

/* NULL if it cannot be known, or the run has spent enough on finding out. */
const struct layout *layouts_at(const struct standpoint *at);

#endif
