/* Reads V8's call stack and reduces it to the user's frames. */
#ifndef PROBE_NODE_STACK_H
#define PROBE_NODE_STACK_H

#include "probe/node/scripts.h"

/* How many of V8's frames are read. */
enum { STACK_TOP_ONLY = 1, STACK_SAMPLE_DEPTH = 64, STACK_LINE_DEPTH = 1024 };

struct sample {
  bool has_frames; /* anybody's */
  uint32_t frame;  /* the user's innermost; 0 if the user's code is not on the stack */
  uint32_t site;   /* of that frame */
  uint32_t depth;  /* how many of the user's there are; 0 if the stack was not read to its end */
  uint32_t entry_site; /* of the user's outermost frame */

  bool entered_from_stdin, entered_from_loader;
  bool is_bare;   /* Node's C++ has called the user's code directly */
  enum owner top; /* of the innermost frame */
  GQuark package; /* likewise */
  bool only_schedulers_above;
  enum owner callee; /* of the function that the user's innermost frame is calling */
};

struct users_frame {
  const struct script *script;
  struct v8_location location;
  uint32_t frame, site;
  bool is_constructor;
};

/* Also appends each of the user's frames to `frames`, the outermost first. */
struct sample stack_capture_frames(int depth, GArray *frames);

/* Ignores the `skip` innermost frames. */
struct sample stack_capture(int depth, int skip);

/* The sampled stack with the call into Node on top of it. */
uint32_t stack_calling_frame(const struct sample *sample);

#endif
