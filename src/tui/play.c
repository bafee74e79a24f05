#include "tui/play.h"

static const double slowest_speed = 0.125, fastest_speed = 128;

void play_toggle(struct viewer *viewer) {
  struct cursor *cursor = &viewer->cursor;
  bool was_playing = cursor->is_playing;
  cursor_jump(cursor, !was_playing && cursor_is_at_end(cursor) ? 0 : cursor->lens.at);
  cursor->is_playing = !was_playing;
  cursor->next_beat_at = viewer->now;
}

static void change_speed(struct viewer *viewer, double factor) {
  double before = viewer->options.speed;
  viewer->options.speed = CLAMP(before * factor, slowest_speed, fastest_speed);
  int64_t left = MAX(viewer->cursor.next_beat_at - viewer->now, 0);
  viewer->cursor.next_beat_at =
      viewer->now + (int64_t)((double)left * before / viewer->options.speed);
  viewer_say(viewer, "Speed %gx", viewer->options.speed);
}

void play_faster(struct viewer *viewer) {
  change_speed(viewer, 2);
}

void play_slower(struct viewer *viewer) {
  change_speed(viewer, 0.5);
}
