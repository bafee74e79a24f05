#include "tui/runs.h"

#include <unistd.h>

static void on_events(struct session *session, void *data) {
  (void)session;
  struct viewer *viewer = data;
  viewer->on_change(viewer->data);
}

static void close_session(struct viewer *viewer) {
  g_clear_pointer(&viewer->session, session_close);
  g_clear_pointer(&viewer->options.session.save_to, fclose);
}

void runs_close(struct viewer *viewer) {
  close_session(viewer);
  g_clear_pointer(&viewer->target, target_free);
}

static bool start(struct viewer *viewer, const struct target *target, enum nudge nudge,
                  uint32_t timer, GError **error) {
  struct session_options options = viewer->options.session;
  options.launch.probe.nudge = nudge;
  options.launch.probe.nudged_timer = timer;
  /* Kept on disk, in case it is to be saved. */
  int spool = target->kind == TARGET_RECORDING ? -1 : temporary_file(NULL);
  options.save_to = spool >= 0 ? fdopen(spool, "w+b") : NULL;
  /* The old program may hold a port that the new one wants. */
  if (viewer->session)
    session_interrupt(viewer->session);
  struct session *session = session_start(viewer->uv, target, &options, on_events, viewer, error);
  if (!session) {
    g_clear_pointer(&options.save_to, fclose);
    return false;
  }
  close_session(viewer);
  viewer->session = session;
  viewer->options.session.save_to = options.save_to;
  viewer->started_at = viewer->now;
  viewer->shows_menu = false;
  viewer->view = (struct view){0};
  viewer->moved_at = NOT_MOVED;
  g_free(viewer->quiz.verdict);
  viewer->quiz = (struct quiz){0};
  cursor_start(&viewer->cursor, session, viewer->now);
  return true;
}

bool runs_open(struct viewer *viewer, struct target *target, GError **error) {
  if (!start(viewer, target, NUDGE_NONE, 0, error)) {
    target_free(target);
    return false;
  }
  if (viewer->target)
    target_free(viewer->target);
  viewer->target = target;
  if (target->demo) {
    g_free(viewer->lesson);
    viewer->lesson = g_strdup(target->demo);
  }
  return true;
}

bool runs_can_start_again(struct viewer *viewer) {
  if (viewer->target->kind == TARGET_RECORDING)
    viewer_say(viewer, "This is a recording, and opening one never runs anything.");
  return viewer->target->kind != TARGET_RECORDING;
}

bool runs_restart(struct viewer *viewer, enum nudge nudge, uint32_t timer) {
  g_autoptr(GError) error = NULL;
  if (target_reload(viewer->target, &error))
    start(viewer, viewer->target, nudge, timer, &error);
  return viewer_say_error(viewer, error);
}

void runs_again(struct viewer *viewer) {
  if (!runs_can_start_again(viewer) || !runs_restart(viewer, NUDGE_NONE, 0))
    return;
  if (viewer->target->kind != TARGET_STDIN && !viewer->options.session.launch.hides_input &&
      lseek(STDIN_FILENO, 0, SEEK_CUR) < 0)
    viewer_say(viewer, "Standard input is a pipe, so this run gets only what the last one left.");
}
