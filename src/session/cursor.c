#include "session/cursor.h"

/* After this long without its destination, a move shows what the program is doing meanwhile. */
enum { PATIENCE_WITH_SLEEP_MS = 60, PATIENCE_WITH_WORK_MS = 700 };

static void rest_at(struct cursor *cursor, uint32_t moment) {
  cursor->lens.at = moment;
  shown_extend(&cursor->shown, cursor->lens.loop, moment);
  bool may_hold = !cursor_is_waiting(cursor) && cursor->lens.loop == session_loop(cursor->session);
  session_set_cursor(cursor->session, may_hold ? moment : SESSION_NEVER_HOLD);
}

void cursor_start(struct cursor *cursor, struct session *session, int64_t now) {
  cursor_clear(cursor);
  *cursor = (struct cursor){.session = session,
                            .lens = {.loop = session_loop(session),
                                     .internals = cursor->lens.internals,
                                     .level = cursor->lens.level,
                                     .shown = &cursor->shown},
                            .edge_since = now};
  rest_at(cursor, 0);
}

void cursor_clear(struct cursor *cursor) {
  shown_clear(&cursor->shown);
  g_queue_clear(&cursor->trail);
}

void cursor_change_loop(struct cursor *cursor, const struct loop *loop, uint32_t moment) {
  cursor_clear(cursor);
  cursor->lens.loop = loop;
  cursor->edge = 0;
  rest_at(cursor, moment);
}

void cursor_halt(struct cursor *cursor) {
  cursor->moves_owed = 0;
  cursor->is_following = cursor->is_playing = false;
  rest_at(cursor, cursor->lens.at);
}

void cursor_jump(struct cursor *cursor, uint32_t moment) {
  cursor->lens.at = moment;
  cursor_halt(cursor);
}

void cursor_leap(struct cursor *cursor, uint32_t moment) {
  g_queue_push_head(&cursor->trail, GUINT_TO_POINTER(cursor->lens.at));
  cursor_jump(cursor, moment);
}

void cursor_forward(struct cursor *cursor, enum stride stride, uint32_t count, int64_t now) {
  if (cursor->moves_owed == 0)
    cursor->owed_since = now;
  cursor->moves_owed = count + (stride == cursor->stride ? cursor->moves_owed : 0);
  cursor->stride = stride;
  cursor->is_following = false;
  cursor->is_playing = cursor->is_playing && stride == STRIDE_PLAY;
  cursor_advance(cursor, now);
}

void cursor_back(struct cursor *cursor, enum stride stride) {
  cursor_jump(cursor, navigate_back(cursor->lens, stride));
}

void cursor_follow(struct cursor *cursor) {
  cursor_halt(cursor);
  cursor->is_following = true;
}

bool cursor_is_at_end(const struct cursor *cursor) {
  return cursor->lens.loop->has_ended && cursor->lens.at == loop_last_moment(cursor->lens.loop);
}

bool cursor_is_waiting(const struct cursor *cursor) {
  return cursor->moves_owed > 0 || cursor->is_following;
}

static bool edge_is_asleep(const struct cursor *cursor) {
  return loop_moment(cursor->lens.loop, cursor->edge)->kind == MOMENT_WAIT;
}

int64_t cursor_asleep_ms(const struct cursor *cursor, int64_t now) {
  return cursor->lens.at == cursor->edge && edge_is_asleep(cursor) ? now - cursor->edge_since : 0;
}

static void show_what_keeps_it(struct cursor *cursor, int64_t now) {
  struct lens edge = lens_at(cursor->lens, cursor->edge);
  if (edge.at == cursor->lens.at)
    return;
  if (edge_is_asleep(cursor) && now - cursor->edge_since >= PATIENCE_WITH_SLEEP_MS) {
    cursor->lens.at = edge.at;
    cursor->moves_owed -= cursor->stride <= STRIDE_BEAT; /* falling asleep is a beat */
  } else if (now - cursor->owed_since >= PATIENCE_WITH_WORK_MS && cursor->stride >= STRIDE_STEP &&
             state_shows(edge, state_running(edge))) {
    cursor->lens.at = edge.at;
  }
}

void cursor_advance(struct cursor *cursor, int64_t now) {
  shown_extend(&cursor->shown, cursor->lens.loop, cursor->lens.at);
  uint32_t last = loop_last_moment(cursor->lens.loop);
  if (last != cursor->edge) {
    cursor->edge = last;
    cursor->edge_since = now;
  }
  for (uint32_t next;
       cursor->moves_owed > 0 && (next = navigate_forward(cursor->lens, cursor->stride)) != 0;) {
    cursor->lens.at = next;
    cursor->moves_owed--;
    cursor->owed_since = now;
  }
  if (cursor->moves_owed > 0)
    show_what_keeps_it(cursor, now);
  /* While events flow it follows by whole steps, as it may not be known yet whose the next is. */
  if (cursor->is_following) {
    bool is_settled =
        cursor->lens.loop->has_ended || now - cursor->edge_since >= PATIENCE_WITH_SLEEP_MS;
    struct lens edge = lens_at(cursor->lens, last);
    uint32_t latest = is_settled || state_shows(edge, state_running(edge))
                          ? last
                          : navigate_back(edge, STRIDE_STEP);
    cursor->lens.at = MAX(cursor->lens.at, latest);
  }
  if (cursor_is_at_end(cursor))
    cursor_halt(cursor);
  rest_at(cursor, cursor->lens.at);
}
