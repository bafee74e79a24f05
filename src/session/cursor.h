/* Where a person is in a run, and where they are going: a move may have to wait for its events. */
#ifndef SESSION_CURSOR_H
#define SESSION_CURSOR_H

#include "model/navigate.h"
#include "session/session.h"

/* Times are milliseconds on any steady clock. */
struct cursor {
  struct session *session;
  struct lens lens;
  struct shown shown;
  GQueue trail; /* the moments that it has leapt from, the latest first */

  enum stride stride; /* of the moves that are owed */
  uint32_t moves_owed;
  int64_t owed_since;
  bool is_following;

  bool is_playing;
  int64_t next_beat_at;

  uint32_t edge; /* the last moment that has arrived, and when it did */
  int64_t edge_since;
};

void cursor_start(struct cursor *cursor, struct session *session, int64_t now);
void cursor_clear(struct cursor *cursor);

/* Moves that are owed, and playing, go on in the other loop. */
void cursor_change_loop(struct cursor *cursor, const struct loop *loop, uint32_t moment);

/* Stops playing and following, and forgets moves that are owed. */
void cursor_halt(struct cursor *cursor);
void cursor_jump(struct cursor *cursor, uint32_t moment);
/* A jump that can be retraced. */
void cursor_leap(struct cursor *cursor, uint32_t moment);
void cursor_forward(struct cursor *cursor, enum stride stride, uint32_t count, int64_t now);
void cursor_back(struct cursor *cursor, enum stride stride);
void cursor_follow(struct cursor *cursor);

/* Makes the moves for which the events have come. */
void cursor_advance(struct cursor *cursor, int64_t now);

bool cursor_is_at_end(const struct cursor *cursor);
/* It wants to go further than the program has come. */
bool cursor_is_waiting(const struct cursor *cursor);
/* If it rests on a wait that is still going on: for how long that has lasted. Otherwise 0. */
int64_t cursor_asleep_ms(const struct cursor *cursor, int64_t now);

#endif
