#include "tui/control.h"

#include "base/failure.h"
#include "tui/actions.h"
#include "tui/build_errors.h"
#include "tui/display.h"
#include "tui/lessons.h"
#include "tui/narrowing.h"
#include "tui/notable.h"
#include "tui/other_loops.h"
#include "tui/predict.h"
#include "tui/quiz.h"
#include "tui/runs.h"
#include "tui/search.h"
#include "view/animation.h"
#include "words/narration.h"

#include <string.h>

/* Keys typed this soon after the start keep their order while the first events are on their way. */
enum { TYPE_AHEAD_MS = 1000 };

bool control_start(struct viewer *viewer, struct target *target, GError **error) {
  viewer->cursor.lens.level = viewer->options.level;
  viewer->cursor.lens.internals = viewer->options.internals;
  viewer->actions = actions;
  viewer->typed = g_string_new(NULL);
  if (target)
    return runs_open(viewer, target, error);
  lessons_show_list(viewer);
  return viewer->shows_menu || fail(error, "%s", viewer->status);
}

char *control_finish(struct viewer *viewer) {
  runs_close(viewer);
  cursor_clear(&viewer->cursor);
  menu_clear(&viewer->menu);
  g_queue_clear_full(&viewer->typed_ahead, g_free);
  g_string_free(viewer->typed, true);
  g_free(viewer->status);
  g_free(viewer->lesson);
  g_free(viewer->search.text);
  return scratch_finish(&viewer->scratch);
}

/* Call it after anything that may have moved the cursor from `from`. */
static void note_move(struct viewer *viewer, uint32_t from) {
  struct lens lens = viewer->cursor.lens;
  if (lens.at == from)
    return;
  memset(viewer->view.scroll, 0, sizeof viewer->view.scroll);
  bool animates = viewer->options.animates && !viewer->cursor.is_following;
  viewer->view.moved_from = from;
  viewer->move_ms = animates ? animation_duration_ms(lens, from) : 0;
  viewer->moved_at = viewer->move_ms ? viewer->now : NOT_MOVED;
  if (viewer->cursor.is_playing)
    viewer->cursor.next_beat_at =
        viewer->now +
        (int64_t)(((int)narration_reading_ms(lens) + viewer->move_ms) / viewer->options.speed);
}

static void prompt_key(struct viewer *viewer, const struct key *key) {
  if (key_is(key, "Enter"))
    g_steal_pointer(&viewer->prompt)->on_answer(viewer, viewer->typed->str);
  else if (key_is(key, "Esc"))
    viewer->prompt = NULL;
  else if (key_is(key, "Ctrl-D") && viewer->prompt->on_end_of_file)
    g_steal_pointer(&viewer->prompt)->on_end_of_file(viewer, viewer->typed->str);
  else
    edit_text(viewer->typed, key);
}

/* Returns true if a quiz, or a screen that stands in for the run's, has used the key. */
static bool is_taken(struct viewer *viewer, const struct key *key, const struct action *action) {
  if (target_failed_build(viewer->target))
    return build_errors_key(viewer, key, action);
  if (viewer->guess.is_open) {
    predict_key(viewer, key, action);
    return true;
  }
  bool is_used = viewer->quiz.is_on && quiz_key(viewer, key, action);
  if (action->flags & ACTION_CLEARS_VERDICT)
    g_clear_pointer(&viewer->verdict, g_free);
  return is_used;
}

static void obey(struct viewer *viewer, const struct key *key, const struct action *action) {
  uint32_t from = viewer->cursor.lens.at;
  if (key_is(key, "Click") || g_str_has_prefix(key->name, "Wheel"))
    display_use_mouse(viewer, key);
  else if (action->run)
    action->run(viewer);
  if (viewer->cursor.lens.at != from)
    g_clear_pointer(&viewer->verdict, g_free);
}

static void run_key(struct viewer *viewer, const struct key *key) {
  const struct action *action = action_for_key(actions, key->name);
  const struct overlay *overlay = viewer->view.overlay;
  struct action in_overlay = {.run = action->in_overlay};
  if (!viewer->prompt && notable_key(viewer, key, action))
    return;
  if (overlay && in_overlay.run)
    action = &in_overlay;
  if (key_is(key, "Esc") || (overlay && overlay->is_help && (action->flags & ACTION_CLOSES_HELP)))
    viewer->view.overlay = NULL;

  struct session *session = viewer->session;
  const struct loop *loop = viewer->cursor.lens.loop;
  uint32_t from = viewer->cursor.lens.at;
  if (viewer->prompt)
    prompt_key(viewer, key);
  else if (!is_taken(viewer, key, action))
    obey(viewer, key, action);
  cursor_advance(&viewer->cursor, viewer->now);
  quiz_catch_up(viewer);
  lessons_catch_up(viewer);
  if (viewer->session == session && viewer->cursor.lens.loop == loop)
    note_move(viewer, from);
}

static bool must_keep_order(const struct viewer *viewer) {
  bool needs_whole_run = viewer->guess.is_open || viewer->comparison;
  const struct loop *loop = viewer->cursor.lens.loop;
  if (viewer->search.is_under_way)
    return true;
  if ((loop->start_flags & START_COMMAND) && !loop->has_ended && !viewer->has_chosen_loop)
    return viewer->now < viewer->started_at + TYPE_AHEAD_MS;
  bool awaits_events = cursor_is_waiting(&viewer->cursor) || viewer->quiz.seeks ||
                       (needs_whole_run && !viewer->cursor.lens.loop->has_ended);
  return awaits_events && viewer->now < viewer->started_at + TYPE_AHEAD_MS &&
         cursor_asleep_ms(&viewer->cursor, viewer->now) == 0;
}

void control_catch_up(struct viewer *viewer) {
  struct cursor *cursor = &viewer->cursor;
  other_loops_catch_up(viewer);
  uint32_t from = cursor->lens.at;
  if (cursor->is_playing && !cursor_is_waiting(cursor) && viewer->now >= cursor->next_beat_at)
    cursor_forward(cursor, STRIDE_PLAY, 1, viewer->now);
  narrowing_catch_up(viewer);
  search_catch_up(viewer);
  cursor_advance(cursor, viewer->now);
  quiz_catch_up(viewer);
  lessons_catch_up(viewer);
  note_move(viewer, from);
  while (viewer->typed_ahead.length > 0 && !must_keep_order(viewer)) {
    g_autofree struct key *key = g_queue_pop_head(&viewer->typed_ahead);
    (viewer->shows_menu ? lessons_key : run_key)(viewer, key);
  }
  if (!viewer->shows_menu)
    notable_catch_up(viewer);
}

static bool expects_text(const struct viewer *viewer) {
  bool expects = viewer->prompt != NULL;
  for (const GList *each = viewer->typed_ahead.head; each; each = each->next) {
    const struct key *key = each->data;
    expects = expects ? !key_is(key, "Enter") && !key_is(key, "Esc")
                      : action_for_key(actions, key->name)->flags & ACTION_ASKS;
  }
  return expects;
}

void control_key(struct viewer *viewer, const struct key *key) {
  if (key_is(key, "Resize") || !*key->name)
    return;
  g_clear_pointer(&viewer->status, g_free);
  viewer->search.is_under_way = viewer->search.is_under_way && !key_is(key, "Esc");
  /* Text that is pasted where no text is wanted must not be taken for keys. */
  bool is_pasted = viewer->is_pasting;
  viewer->is_pasting = (is_pasted || key_is(key, "PasteStart")) && !key_is(key, "PasteEnd");
  bool is_text = expects_text(viewer);
  const struct action *action = action_for_key(actions, key->name);
  if (viewer->shows_menu) {
    lessons_key(viewer, key);
  } else if (is_pasted && !is_text) {
    viewer_say(viewer, "To run a snippet, press %s and paste it there.",
               viewer_key_for(viewer, lessons_show_list));
  } else if ((action->flags & ACTION_QUITS) && !is_text) {
    action->run(viewer);
  } else {
    g_queue_push_tail(&viewer->typed_ahead, g_memdup2(key, sizeof *key));
    control_catch_up(viewer);
  }
}
