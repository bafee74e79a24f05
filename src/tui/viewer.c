#include "tui/viewer.h"

#include "trace/failure.h"
#include "tui/search.h"
#include "view/text.h"

#include <string.h>

enum {
  /* Keys typed this soon after the start keep their order while the first events are on their way.
   */
  TYPE_AHEAD_MS = 1000,
  WAITING_FRAME_MS = 50,
  WHEEL_LINES = 3,
};

static const double slowest_speed = 0.125, fastest_speed = 128;

void viewer_say(struct viewer *viewer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_free(viewer->status);
  viewer->status = g_strdelimit(text_printable(message, -1), "\n", ' ');
}

bool viewer_start(struct viewer *viewer, struct target *target, GError **error) {
  viewer->view.level = viewer->options.level;
  viewer->cursor.phase_beats = viewer->view.level == LEVEL_PHASES;
  viewer->cursor.lens.internals = viewer->options.internals;
  viewer->prompting = ACTION_COUNT;
  viewer->typed = g_string_new(NULL);
  if (target)
    return runs_open(viewer, target, error);
  runs_show_menu(viewer);
  return viewer->shows_menu || fail(error, "cannot find the demos: %s", viewer->status);
}

char *viewer_finish(struct viewer *viewer) {
  runs_close(viewer);
  cursor_clear(&viewer->cursor);
  menu_clear(&viewer->menu);
  g_queue_clear_full(&viewer->typed_ahead, g_free);
  g_string_free(viewer->typed, true);
  g_free(viewer->quiz.verdict);
  g_free(viewer->status);
  g_free(viewer->lesson);
  g_free(viewer->last_search);
  return scratch_finish(&viewer->scratch);
}

/* Call it after anything that may have moved the cursor from `from`. */
static void note_move(struct viewer *viewer, uint32_t from) {
  struct lens lens = viewer->cursor.lens;
  if (lens.at == from)
    return;
  memset(viewer->view.scroll, 0, sizeof viewer->view.scroll);
  bool animates =
      viewer->options.animates && !viewer->cursor.is_following && view_move_is_animated(lens, from);
  viewer->view.moved_from = from;
  viewer->moved_at = animates ? viewer->now : INT64_MIN / 2;
  if (viewer->cursor.is_playing)
    viewer->cursor.next_beat_at =
        viewer->now + (int64_t)((view_reading_ms(lens) + ANIMATION_MS) / viewer->options.speed);
}

static void toggle_play(struct viewer *viewer) {
  struct cursor *cursor = &viewer->cursor;
  bool was_playing = cursor->is_playing;
  cursor_jump(cursor, !was_playing && cursor_is_at_end(cursor) ? 0 : cursor->lens.at);
  cursor->is_playing = !was_playing;
  cursor->next_beat_at = viewer->now;
  viewer->quiz.is_on = false;
}

static void change_speed(struct viewer *viewer, double factor) {
  double before = viewer->options.speed;
  viewer->options.speed = CLAMP(before * factor, slowest_speed, fastest_speed);
  int64_t left = MAX(viewer->cursor.next_beat_at - viewer->now, 0);
  viewer->cursor.next_beat_at =
      viewer->now + (int64_t)((double)left * before / viewer->options.speed);
  viewer_say(viewer, "Speed %gx", viewer->options.speed);
}

static void toggle_quiz(struct viewer *viewer) {
  struct cursor *cursor = &viewer->cursor;
  cursor_halt(cursor);
  viewer->quiz.is_on = !viewer->quiz.is_on;
  if (viewer->quiz.is_on && cursor_is_at_end(cursor))
    cursor_jump(cursor, 0);
  if (viewer->quiz.is_on && (cursor->lens.at == 0 || state_running(cursor->lens)))
    cursor_forward(cursor, STRIDE_STEP, 1, viewer->now);
}

static void go_to_slowest(struct viewer *viewer) {
  const struct loop *loop = viewer->cursor.lens.loop;
  if (!loop->slowest_step)
    return;
  cursor_jump(&viewer->cursor, loop_occurrence(loop, loop->slowest_step)->ended);
  viewer_say(viewer, "The slowest step%s: it ran for %s.", loop->has_ended ? "" : " so far",
             text_duration((int64_t)state_duration_us(loop, loop->slowest_step)).text);
}

static void prompt(struct viewer *viewer, enum action action) {
  if (action == ACTION_SAVE && viewer->target->kind == TARGET_RECORDING) {
    viewer_say(viewer, "This is a recording already.");
    return;
  }
  viewer->prompting = action;
  g_string_truncate(viewer->typed, 0);
}

static char *default_recording_name(const struct viewer *viewer) {
  const struct source *source = viewer->cursor.lens.loop->main_source;
  const char *name = source && source->name[0] != '[' ? source->name : "run";
  return g_strdup_printf("%.*s.loop", (int)strcspn(name, "."), name);
}

static void search(struct viewer *viewer, const char *text) {
  if (*text) {
    g_free(viewer->last_search);
    viewer->last_search = g_strdup(text);
  }
  uint32_t found = viewer->last_search ? search_from(viewer->cursor.lens, viewer->last_search) : 0;
  if (found)
    cursor_jump(&viewer->cursor, found);
  else if (viewer->last_search)
    viewer_say(viewer, "No label or output%s has “%s”.",
               viewer->cursor.lens.loop->has_ended ? "" : " so far", viewer->last_search);
}

static void prompt_key(struct viewer *viewer, const struct key *key) {
  enum action action = viewer->prompting;
  bool is_enter = g_str_equal(key->name, "Enter");
  if (is_enter || g_str_equal(key->name, "Esc"))
    viewer->prompting = ACTION_COUNT;
  else
    edit_text(viewer->typed, key);
  g_autofree char *default_name = default_recording_name(viewer);
  if (is_enter && action == ACTION_SEARCH)
    search(viewer, viewer->typed->str);
  else if (is_enter)
    runs_save(viewer, viewer->typed->len ? viewer->typed->str : default_name);
}

static void toggle_overlay(struct viewer *viewer, enum overlay overlay) {
  viewer->view.overlay = viewer->view.overlay == overlay ? OVERLAY_NONE : overlay;
  viewer->view.scroll[PANEL_NONE] = 0;
}

static enum panel scrolled_panel(const struct view *view) {
  if (view->overlay != OVERLAY_NONE)
    return PANEL_NONE;
  return view->focus != PANEL_NONE ? view->focus : PANEL_SOURCE;
}

static void change_view(struct viewer *viewer, enum action action) {
  struct view *view = &viewer->view;
  switch (action) {
  case ACTION_VIEW:
    view->level = (view->level + 1) % LEVEL_COUNT;
    viewer->cursor.phase_beats = view->level == LEVEL_PHASES;
    break;
  case ACTION_INTERNALS:
    viewer->cursor.lens.internals = !viewer->cursor.lens.internals;
    viewer->moved_at = INT64_MIN / 2;
    break;
  case ACTION_FOCUS:
    view->focus = (view->focus + 1) % PANEL_COUNT;
    view->focus += view->focus == PANEL_NONE && view->is_enlarged;
    break;
  case ACTION_ENLARGE:
    view->is_enlarged = !view->is_enlarged;
    view->focus = view->focus != PANEL_NONE ? view->focus : PANEL_SOURCE;
    break;
  case ACTION_MOTION:
    viewer->options.animates = !viewer->options.animates;
    viewer_say(viewer, "Animation %s", viewer->options.animates ? "on" : "off");
    break;
  default:
    view->scroll[scrolled_panel(view)] += action == ACTION_SCROLL_DOWN ? 1 : -1;
  }
}

/* The first actions come in pairs, forwards and back. */
static void move(struct viewer *viewer, enum action action) {
  static const enum stride strides[] = {STRIDE_STEP, STRIDE_BEAT, STRIDE_LINE, STRIDE_PHASE,
                                        STRIDE_TURN};
  if (action % 2 == 0)
    cursor_forward(&viewer->cursor, strides[action / 2], 1, viewer->now);
  else
    cursor_back(&viewer->cursor, strides[action / 2]);
}

static void act(struct viewer *viewer, enum action action) {
  static void (*const plain[ACTION_COUNT + 1])(struct viewer *) = {
      [ACTION_SLOWEST] = go_to_slowest,
      [ACTION_PLAY] = toggle_play,
      [ACTION_QUIZ] = toggle_quiz,
      [ACTION_OTHER_SIDE] = runs_other_side,
      [ACTION_EDIT] = runs_edit,
      [ACTION_RERUN] = runs_again,
      [ACTION_STRAIGHTEN] = runs_straighten,
      [ACTION_NEXT_LESSON] = runs_next_lesson,
      [ACTION_LESSONS] = runs_show_menu,
  };
  static const enum overlay overlays[ACTION_COUNT + 1] = {
      [ACTION_HELP] = OVERLAY_HELP, [ACTION_WHY] = OVERLAY_WHY, [ACTION_ALIVE] = OVERLAY_ALIVE};
  if (plain[action])
    plain[action](viewer);
  else if (overlays[action])
    toggle_overlay(viewer, overlays[action]);
  else if (action <= ACTION_PREVIOUS_TURN)
    move(viewer, action);
  else if (action == ACTION_START)
    cursor_jump(&viewer->cursor, 0);
  else if (action == ACTION_END)
    cursor_follow(&viewer->cursor);
  else if (action == ACTION_SEARCH || action == ACTION_SAVE)
    prompt(viewer, action);
  else if (action == ACTION_FASTER || action == ACTION_SLOWER)
    change_speed(viewer, action == ACTION_FASTER ? 2 : 0.5);
  else if (action == ACTION_QUIT)
    viewer->wants_to_quit = true;
  else if (action != ACTION_COUNT)
    change_view(viewer, action);
}

static void use_mouse(struct viewer *viewer, const struct key *key) {
  struct view *view = &viewer->view;
  struct layout layout = view_layout(view, viewer->width, viewer->height);
  enum panel under = PANEL_NONE;
  for (enum panel panel = PANEL_SOURCE; panel < PANEL_COUNT && view->overlay == OVERLAY_NONE;
       panel++) {
    struct rectangle area = layout.panels[panel];
    if (key->x >= area.x && key->x < area.x + area.width && key->y >= area.y &&
        key->y < area.y + area.height)
      under = panel;
  }
  if (!g_str_equal(key->name, "Click")) {
    view->scroll[under] += g_str_equal(key->name, "WheelDown") ? WHEEL_LINES : -WHEEL_LINES;
    return;
  }
  view->overlay = OVERLAY_NONE;
  view->focus = under != PANEL_NONE || !view->is_enlarged ? under : view->focus;
  if (under != PANEL_NONE && key->y == layout.panels[under].y)
    view->is_enlarged = !view->is_enlarged;
}

/* Returns true if the quiz has used the key. */
static bool quiz_key(struct viewer *viewer, const struct key *key, enum action action) {
  struct quiz *quiz = &viewer->quiz;
  if (quiz->is_on && g_ascii_isdigit(key->name[0])) {
    if (quiz_answer(quiz, viewer->cursor.lens, (unsigned)g_ascii_digit_value(key->name[0])))
      cursor_forward(&viewer->cursor, STRIDE_STEP, 1, viewer->now);
    return true;
  }
  if (!quiz->verdict || (action > ACTION_PLAY && action != ACTION_QUIZ))
    return false;
  g_clear_pointer(&quiz->verdict, g_free);
  return action == ACTION_NEXT_STEP || action == ACTION_NEXT_BEAT;
}

static void run_key(struct viewer *viewer, const struct key *key) {
  enum action action = action_for_key(key->name);
  struct view *view = &viewer->view;
  if (view->overlay != OVERLAY_NONE &&
      (action == ACTION_NEXT_LINE || action == ACTION_PREVIOUS_LINE))
    action = action == ACTION_NEXT_LINE ? ACTION_SCROLL_DOWN : ACTION_SCROLL_UP;
  if (g_str_equal(key->name, "Esc") || (view->overlay == OVERLAY_HELP && action <= ACTION_PLAY))
    view->overlay = OVERLAY_NONE;

  struct session *session = viewer->session;
  uint32_t from = viewer->cursor.lens.at;
  if (viewer->prompting != ACTION_COUNT)
    prompt_key(viewer, key);
  else if (g_str_equal(key->name, "Click") || g_str_has_prefix(key->name, "Wheel"))
    use_mouse(viewer, key);
  else if (!quiz_key(viewer, key, action))
    act(viewer, action);
  cursor_advance(&viewer->cursor, viewer->now);
  if (viewer->session == session)
    note_move(viewer, from);
}

static bool must_keep_order(const struct viewer *viewer) {
  return cursor_is_waiting(&viewer->cursor) && viewer->now < viewer->started_at + TYPE_AHEAD_MS &&
         cursor_asleep_ms(&viewer->cursor, viewer->now) == 0;
}

static void catch_up(struct viewer *viewer) {
  struct cursor *cursor = &viewer->cursor;
  uint32_t from = cursor->lens.at;
  if (cursor->is_playing && !cursor_is_waiting(cursor) && viewer->now >= cursor->next_beat_at)
    cursor_forward(cursor, STRIDE_PLAY, 1, viewer->now);
  cursor_advance(cursor, viewer->now);
  note_move(viewer, from);
  while (viewer->typed_ahead.length > 0 && !must_keep_order(viewer)) {
    g_autofree struct key *key = g_queue_pop_head(&viewer->typed_ahead);
    (viewer->shows_menu ? runs_menu_key : run_key)(viewer, key);
  }
}

void viewer_key(struct viewer *viewer, const struct key *key) {
  if (g_str_equal(key->name, "Resize") || !*key->name)
    return;
  g_clear_pointer(&viewer->status, g_free);
  /* Text that is pasted where no text is wanted must not be taken for keys. */
  bool is_pasted = viewer->is_pasting;
  viewer->is_pasting =
      (is_pasted || g_str_equal(key->name, "PasteStart")) && !g_str_equal(key->name, "PasteEnd");
  bool is_text = viewer->prompting != ACTION_COUNT;
  if (viewer->shows_menu) {
    runs_menu_key(viewer, key);
  } else if (is_pasted && !is_text) {
    viewer_say(viewer, "To run a snippet, press %s and paste it there.",
               action_key(ACTION_LESSONS));
  } else if (action_for_key(key->name) == ACTION_QUIT && !is_text) {
    viewer->wants_to_quit = true;
  } else {
    g_queue_push_tail(&viewer->typed_ahead, g_memdup2(key, sizeof *key));
    catch_up(viewer);
  }
}

static char *status_line(const struct viewer *viewer) {
  g_autofree char *typed = text_printable(viewer->typed->str, -1);
  g_autofree char *default_name = default_recording_name(viewer);
  if (viewer->prompting == ACTION_SEARCH)
    return g_strdup_printf("Search labels and output%s: %s_",
                           viewer->last_search ? " (Enter: again)" : "", typed);
  if (viewer->prompting == ACTION_SAVE)
    return g_strdup_printf("Save as (%s): %s_", default_name, typed);
  if (viewer->status)
    return g_strdup(viewer->status);
  if (session_error(viewer->session))
    return g_strdelimit(text_printable(session_error(viewer->session)->message, -1), "\n", ' ');
  if (viewer->target->demo && cursor_is_at_end(&viewer->cursor))
    return g_strdup_printf(
        "%s next lesson  %s all lessons  %s start again  %s quiz  %s edit  %s quit",
        action_key(ACTION_NEXT_LESSON), action_key(ACTION_LESSONS), action_key(ACTION_START),
        action_key(ACTION_QUIZ), action_key(ACTION_EDIT), action_key(ACTION_QUIT));
  return NULL;
}

static double animation_ms(const struct viewer *viewer) {
  return ANIMATION_MS / (viewer->cursor.is_playing ? MAX(viewer->options.speed, 1) : 1);
}

struct grid *viewer_draw(struct viewer *viewer) {
  if (viewer->session)
    catch_up(viewer);
  if (viewer->shows_menu)
    return menu_draw(&viewer->menu, viewer->status, viewer->width, viewer->height);
  const struct cursor *cursor = &viewer->cursor;
  struct view *view = &viewer->view;
  g_autofree char *status = status_line(viewer);
  g_autofree char *question = viewer->quiz.is_on ? quiz_text(&viewer->quiz, cursor->lens) : NULL;
  view->status = status;
  view->narration = question;
  view->can_run_again = viewer->target->kind != TARGET_RECORDING;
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
  view->status = view->narration = NULL;
  return grid;
}

int64_t viewer_deadline(const struct viewer *viewer) {
  const struct cursor *cursor = &viewer->cursor;
  if (!viewer->session || viewer->shows_menu)
    return INT64_MAX;
  if (viewer->view.remaining > 0)
    return viewer->now + ANIMATION_FRAME_MS;
  if (!cursor_is_waiting(cursor))
    return cursor->is_playing ? cursor->next_beat_at : INT64_MAX;
  /* At the edge there is nothing to do until events come, unless a sleep is to be counted down. */
  const struct moment *moment = lens_moment(cursor->lens);
  bool is_still = cursor->lens.at == cursor->edge &&
                  !(moment->kind == MOMENT_WAIT && moment->subject) &&
                  viewer->typed_ahead.length == 0;
  return is_still ? INT64_MAX : viewer->now + WAITING_FRAME_MS;
}
