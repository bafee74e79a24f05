#include "tui/other_loops.h"

#include "tui/narrowing.h"
#include "words/loop_story.h"

void other_loops_forget(struct viewer *viewer) {
  g_clear_pointer(&viewer->places, g_hash_table_unref);
  viewer->has_chosen_loop = false;
}

/* A command's own has nothing else to show. */
static void show_only_output(struct view *view, bool does) {
  view->is_enlarged = does;
  view->focus = does ? PANEL_OUTPUT : NO_PANEL;
}

static void change_loop(struct viewer *viewer, const struct loop *loop, uint32_t moment) {
  struct lens lens = viewer->cursor.lens;
  viewer->places = viewer->places ? viewer->places : g_hash_table_new(NULL, NULL);
  g_hash_table_insert(viewer->places, (gpointer)lens.loop, GUINT_TO_POINTER(lens.at));
  if ((lens.loop->start_flags | loop->start_flags) & START_COMMAND)
    show_only_output(&viewer->view, loop->start_flags & START_COMMAND);
  narrowing_forget(viewer);
  viewer->slow_step = viewer->view.chosen_variable = 0;
  viewer->quiz = (struct quiz){0};
  viewer->has_chosen_loop = true;
  viewer->moved_at = NOT_MOVED;
  cursor_change_loop(&viewer->cursor, loop, moment);
}

void other_loops_catch_up(struct viewer *viewer) {
  const struct loop *loop = viewer->cursor.lens.loop;
  if (viewer->has_chosen_loop || !(loop->start_flags & START_COMMAND))
    return;
  if (loops_main(loop) != loop) {
    change_loop(viewer, loops_main(loop), 0);
    return;
  }
  show_only_output(&viewer->view, true);
  viewer->cursor.lens.at = loop_last_moment(loop);
}

void other_loops_go_to(struct viewer *viewer, const struct loop *loop, uint32_t moment) {
  if (loop == viewer->cursor.lens.loop) {
    cursor_leap(&viewer->cursor, moment);
    return;
  }
  change_loop(viewer, loop, moment);
  cursor_halt(&viewer->cursor);
}

void other_loops_next(struct viewer *viewer) {
  const struct loop *loop = viewer->cursor.lens.loop;
  g_autoptr(GPtrArray) loops = loops_numbered(loop);
  if (!loops_first(loop)->number)
    g_ptr_array_add(loops, (gpointer)loops_first(loop));
  guint index = 0;
  g_ptr_array_find(loops, loop, &index);
  const struct loop *next = loops->pdata[(index + 1) % loops->len];
  if (next == loop) {
    viewer_say(viewer, "No other loop has run code of yours%s.",
               loops_first(loop)->has_ended ? "" : " so far");
    return;
  }
  other_loops_go_to(viewer, next,
                    viewer->places ? GPOINTER_TO_UINT(g_hash_table_lookup(viewer->places, next))
                                   : 0);
  viewer_say(viewer, "This is %s.", loop_story_name(next).text);
}

void other_loops_follow_message(struct viewer *viewer) {
  const struct message *message = loops_message_of(viewer->cursor.lens);
  if (!message || !message->other)
    viewer_say(viewer, message
                           ? "The other end of this message has not been seen."
                           : "This callback neither sends a message to another loop nor gets one.");
  else
    other_loops_go_to(viewer, message->other, message->other_moment);
}
