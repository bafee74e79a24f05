/* Every limit on a run. The manual states them. */
#ifndef SESSION_BOUNDS_H
#define SESSION_BOUNDS_H

enum {
  LIMIT_SOURCE_BYTES = 16 << 20,
  LIMIT_OUTPUT_BYTES = 64 << 20,
  LIMIT_RECORDING_GIB = 1,
  /* A callback counts once it is scheduled. A live run may have no end, and so is given less. */
  LIMIT_LIVE_EVENTS = 30000000,
  LIMIT_LIVE_CALLBACKS = 6000000,
  LIMIT_EVENTS = 160000000,
  LIMIT_CALLBACKS = 16000000,
  LIMIT_LOOPS = 10000,

  DEFAULT_LINES = 500,
  DEFAULT_MAX_STEPS = 2000000,   /* of a live run; a recording has an end already */
  DEFAULT_MAX_STEPS_FILM = 1000, /* a cast or a page */
  DEFAULT_MAX_STEPS_HANDOUT = 10000,

  /* How far a program may get ahead of the cursor before it is held. */
  LEAD_MOMENTS = 100000,
  LEAD_OUTPUT_BYTES = 4 << 20,
};

#endif
