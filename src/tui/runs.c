#include "tui/runs.h"

#include "base/files.h"
#include "tui/narrowing.h"
#include "tui/notable.h"
#include "tui/other_loops.h"
#include "tui/what_if.h"

#include <unistd.h>

static void on_events(struct session *session, void *data) {
  (void)session;
  struct viewer *viewer = data;
  viewer->on_change(viewer->data);
}

static void close_session(struct viewer *viewer) {
  notable_forget(viewer);
  narrowing_forget(viewer);
  other_loops_forget(viewer);
  viewer->slow_step = 0;
  g_clear_pointer(&viewer->session, session_close);
  g_clear_pointer(&viewer->options.session.save_to, fclose);
}

static void forget_answers(struct viewer *viewer) {
  g_clear_pointer(&viewer->verdict, g_free);
  guess_clear(&viewer->guess);
  viewer->quiz = (struct quiz){0};
}

void runs_close(struct viewer *viewer) {
  close_session(viewer);
  forget_answers(viewer);
  what_if_forget(viewer);
  g_clear_pointer(&viewer->target, target_free);
}

/* What a new run is to the one before it. */
struct sequel {
  bool is_same_program; /* though it may have been edited */
  enum nudge nudge;
  uint32_t timer;
};

static bool start(struct viewer *viewer, const struct target *target, struct sequel sequel,
                  GError **error) {
  struct session_options options = viewer->options.session;
  options.launch.probe.nudge = sequel.nudge;
  options.launch.probe.nudged_timer = sequel.timer;
  /* Kept on disk, in case it is to be saved. */
  int spool = target->kind == TARGET_RECORDING ? -1 : files_open_temporary(NULL);
  options.save_to = spool >= 0 ? fdopen(spool, "w+b") : NULL;
  /* The old program may hold a port that the new one wants. */
  if (viewer->session && !session_loop(viewer->session)->has_ended)
    session_interrupt(viewer->session);
  struct session *session = session_start(viewer->uv, target, &options, on_events, viewer, error);
  if (!session) {
    g_clear_pointer(&options.save_to, fclose);
    return false;
  }
  viewer->view = (struct view){0};
  if (sequel.is_same_program)
    what_if_compare(viewer, session_loop(session));
  else
    what_if_forget(viewer);
  close_session(viewer);
  viewer->session = session;
  viewer->options.session.save_to = options.save_to;
  viewer->started_at = viewer->now;
  viewer->shows_menu = false;
  viewer->moved_at = NOT_MOVED;
  forget_answers(viewer);
  cursor_start(&viewer->cursor, session, viewer->now);
  return true;
}

static bool take_over(struct viewer *viewer, struct target *target, bool is_copy, GError **error) {
  if (!start(viewer, target, (struct sequel){.is_same_program = is_copy}, error)) {
    target_free(target);
    return false;
  }
  if (viewer->target)
    target_free(viewer->target);
  viewer->target = target;
  viewer->has_met_source = is_copy;
  viewer->has_finished = false;
  if (!is_copy) {
    g_free(viewer->lesson);
    viewer->lesson = g_strdup(target->lesson);
  }
  return true;
}

bool runs_open(struct viewer *viewer, struct target *target, GError **error) {
  return take_over(viewer, target, false, error);
}

bool runs_open_copy(struct viewer *viewer, struct target *copy, GError **error) {
  return take_over(viewer, copy, true, error);
}

bool runs_can_start_again(struct viewer *viewer) {
  if (viewer->target->kind == TARGET_RECORDING)
    viewer_say(viewer, "This is a recording, and opening one never runs anything.");
  return viewer->target->kind != TARGET_RECORDING;
}

bool runs_restart(struct viewer *viewer, enum nudge nudge, uint32_t timer) {
  g_autoptr(GError) error = NULL;
  if (target_reload(viewer->target, &error))
    start(viewer, viewer->target, (struct sequel){true, nudge, timer}, &error);
  return viewer_say_error(viewer, error);
}

void runs_again(struct viewer *viewer) {
  if (!runs_can_start_again(viewer) || !runs_restart(viewer, NUDGE_NONE, 0))
    return;
  if (viewer->target->kind != TARGET_STDIN && !viewer->options.session.launch.takes_typing &&
      lseek(STDIN_FILENO, 0, SEEK_CUR) < 0)
    viewer_say(viewer, "Standard input is a pipe, so this run gets only what the last one left.");
}

void runs_with_dom(struct viewer *viewer) {
  struct target *target = viewer->target;
  if (!runs_can_start_again(viewer))
    return;
  if (!target->runtime->can_have_dom) {
    viewer_say(viewer, "Only JavaScript can have a browser's globals.");
    return;
  }
  target->has_dom = !target->has_dom;
  if (!runs_restart(viewer, NUDGE_NONE, 0))
    target->has_dom = !target->has_dom;
}
