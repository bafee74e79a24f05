#include "tui/screen.h"

#include "model/loops.h"
#include "model/race.h"
#include "model/strand.h"
#include "tui/build_errors.h"
#include "tui/control.h"
#include "tui/editing.h"
#include "tui/input.h"
#include "tui/lessons.h"
#include "tui/moves.h"
#include "tui/notable.h"
#include "tui/other_loops.h"
#include "tui/other_side.h"
#include "tui/predict.h"
#include "tui/quiz.h"
#include "tui/runs.h"
#include "view/view.h"
#include "words/reason.h"
#include "words/text.h"

enum { WIDEST_KEY_BAR = 130, LOOK_FOR_READ_MS = 250 };

static char *offer_after_lesson(const struct viewer *viewer) {
  static const struct {
    action_handler *handler;
    const char *words;
  } offers[] = {{lessons_next, "next lesson"},   {lessons_show_list, "all lessons"},
                {moves_to_start, "start again"}, {predict_open, "quiz"},
                {editing_edit, "edit"},          {viewer_quit, "quit"}};
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(offers); i++)
    g_string_append_printf(text, "%s%s %s", i ? "  " : "",
                           viewer_key_for(viewer, offers[i].handler), offers[i].words);
  return g_string_free(text, false);
}

static char *status_line(const struct viewer *viewer) {
  if (viewer->prompt) {
    g_autofree char *question = viewer->prompt->question(viewer);
    g_autofree char *typed = text_printable(viewer->typed->str, -1);
    return g_strdup_printf("%s: %s_", question, typed);
  }
  if (viewer->status)
    return g_strdup(viewer->status);
  if (session_error(viewer->session))
    return text_on_one_line(session_error(viewer->session)->message);
  return viewer->lesson && cursor_is_at_end(&viewer->cursor) ? offer_after_lesson(viewer) : NULL;
}

/* A key that is worth pressing just now, or NULL. */
static char *hint_at(const struct viewer *viewer) {
  struct lens lens = viewer->cursor.lens;
  const struct loop *loop = lens.loop;
  const struct moment *moment = lens_moment(lens);
  if (cursor_is_at_end(&viewer->cursor) && !viewer->lesson && !loop->last_error &&
      viewer->findings && viewer->findings->len > 0)
    return g_strdup_printf("Press %s for %u finding%s.",
                           viewer_key_for(viewer, notable_toggle_list), viewer->findings->len,
                           viewer->findings->len == 1 ? "" : "s");
  const struct message *message = moment->kind == MOMENT_LINE ? NULL : loops_message_of(lens);
  if (message && message->other && (message->is_received || moment->kind == MOMENT_MESSAGE))
    return g_strdup_printf("Press %s for its other end.",
                           viewer_key_for(viewer, other_loops_follow_message));
  if (cursor_is_at_end(&viewer->cursor) && loops_are_several(loop) && !viewer->lesson)
    return g_strdup_printf("Press %s for the next loop.", viewer_key_for(viewer, other_loops_next));
  if (viewer->target->kind == TARGET_RECORDING)
    return NULL;
  if ((lens.at == viewer->cursor.edge || cursor_is_waiting(&viewer->cursor)) &&
      input_is_awaited(viewer))
    return g_strdup_printf("Press %s to type a line of input, or %s to end it.",
                           viewer_key_for(viewer, input_ask), viewer_key_for(viewer, input_end));
  if ((moment->kind == MOMENT_BEGIN || moment->kind == MOMENT_END) && loop == loops_first(loop)) {
    struct race race = race_of(loop, moment->subject);
    if (race.loser && (state_is_timer(loop, race.winner) || state_is_timer(loop, race.loser)))
      return g_strdup_printf("Press %s for the other way.", viewer_key_for(viewer, other_side_run));
  }
  const struct note *error = loop_note(loop, loop->last_error);
  if (loop->last_error && lens.at >= error->moment && reason_is_typography(loop, error))
    return g_strdup_printf("Press %s to run a straightened copy.",
                           viewer_key_for(viewer, editing_straighten));
  if (loop->last_error && lens.at >= error->moment && reason_wants_dom(loop, error))
    return g_strdup_printf("Press %s to run it with jsdom.", viewer_key_for(viewer, runs_with_dom));
  return NULL;
}

static double animation_ms(const struct viewer *viewer) {
  return MAX(viewer->move_ms, 1) / (viewer->cursor.is_playing ? MAX(viewer->options.speed, 1) : 1);
}

static char *narration_of(const struct viewer *viewer) {
  if (viewer->verdict)
    return g_strdup(viewer->verdict);
  return viewer->quiz.is_on ? quiz_text(&viewer->quiz, viewer->cursor.lens) : NULL;
}

static char *key_bar_of(const struct viewer *viewer) {
  const struct overlay *overlay = viewer->view.overlay;
  if (overlay)
    return g_strdup(overlay->keys ? overlay->keys : "Esc close  ↓ ↑ scroll  q quit");
  if (viewer->quiz.is_on)
    return g_strdup(viewer->verdict ? "Enter next question  w why  v view  Z leave the quiz  q quit"
                                    : "0 pass  ← back  v view  Z leave the quiz  q quit");
  return action_key_bar(viewer->actions, MIN(viewer->width - 1, WIDEST_KEY_BAR));
}

static struct grid *draw_run(struct viewer *viewer) {
  const struct cursor *cursor = &viewer->cursor;
  struct view *view = &viewer->view;
  g_autofree char *status = status_line(viewer);
  g_autofree char *question = narration_of(viewer);
  g_autofree char *hint = hint_at(viewer);
  g_autofree char *keys = key_bar_of(viewer);
  view->status = status;
  view->status_has_keys = !viewer->prompt && !viewer->status && !session_error(viewer->session);
  view->hint = hint;
  view->key_bar = keys;
  view->narration = question;
  view->is_held = session_is_held(viewer->session);
  view->hides_outcome = viewer->quiz.is_on;
  view->activity = cursor->is_playing     ? "playing"
                   : cursor->is_following ? "live"
                   : cursor->moves_owed   ? "waiting"
                                          : NULL;
  view->asleep_us = cursor_is_waiting(cursor) && lens_moment(cursor->lens)->subject
                        ? cursor_asleep_ms(cursor, viewer->now) * 1000
                        : 0;
  view->remaining = MAX(1 - (double)(viewer->now - viewer->moved_at) / animation_ms(viewer), 0);
  struct grid *grid = view_draw(cursor->lens, view, viewer->width, viewer->height);
  view->status = view->narration = view->hint = view->key_bar = NULL;
  return grid;
}

struct grid *screen_draw(struct viewer *viewer) {
  if (viewer->session)
    control_catch_up(viewer);
  if (viewer->shows_menu)
    return menu_draw(&viewer->menu, viewer->status, viewer->width, viewer->height);
  if (target_failed_build(viewer->target))
    return build_errors_draw(viewer);
  struct grid *question = viewer->guess.is_open ? predict_draw(viewer) : NULL;
  return question ? question : draw_run(viewer);
}

int64_t screen_deadline(const struct viewer *viewer) {
  const struct cursor *cursor = &viewer->cursor;
  if (!viewer->session || viewer->shows_menu)
    return INT64_MAX;
  if (viewer->search.is_under_way || (viewer->strand && viewer->strand->is_behind))
    return viewer->now + 1;
  bool is_moving = viewer->view.remaining > 0 && !viewer->guess.is_open;
  bool seeks_on = viewer->quiz.seeks && navigate_forward(cursor->lens, STRIDE_STEP);
  if (is_moving || seeks_on || viewer->typed_ahead.length > 0)
    return viewer->now + ANIMATION_FRAME_MS;
  if (!cursor_is_waiting(cursor))
    return cursor->is_playing ? cursor->next_beat_at : INT64_MAX;
  /* At the edge there is nothing to do until events come, unless a sleep is to be counted down. */
  const struct moment *moment = lens_moment(cursor->lens);
  bool is_still =
      cursor->lens.at == cursor->edge && !(moment->kind == MOMENT_WAIT && moment->subject);
  /* A program tells nobody when it blocks in a read of its input. */
  if (is_still && session_inlet(viewer->session) && state_running(cursor->lens))
    return viewer->now + LOOK_FOR_READ_MS;
  return is_still ? INT64_MAX : viewer->now + ANIMATION_FRAME_MS;
}
