#include "tui/lessons.h"

#include "session/progress.h"
#include "tui/editing.h"
#include "tui/runs.h"

/* It is read afresh each time, as a teacher may be writing it. */
static bool load_menu(struct viewer *viewer) {
  g_autoptr(GError) error = NULL;
  menu_load(&viewer->menu, viewer->options.course, &viewer->options.session.launch.runtime, &error);
  return viewer_say_error(viewer, error);
}

void lessons_show_list(struct viewer *viewer) {
  viewer->shows_menu = load_menu(viewer);
  if (!viewer->shows_menu)
    return;
  menu_select(&viewer->menu, viewer->lesson);
  if (viewer->menu.course->mistakes->len > 0)
    viewer_say(viewer, "%s", (char *)viewer->menu.course->mistakes->pdata[0]);
}

static void open_lesson(struct viewer *viewer, int position) {
  const char *name = course_unit(viewer->menu.course, position)->target;
  g_autoptr(GError) error = NULL;
  struct target *target = target_resolve(name, NULL, &error);
  if (target) {
    g_free(target->lesson);
    target->lesson = g_strdup(name);
    runs_open(viewer, target, &error);
  }
  viewer_say_error(viewer, error);
}

void lessons_catch_up(struct viewer *viewer) {
  struct lens *lens = &viewer->cursor.lens;
  const struct source *source = lens->loop->main_source;
  if (source && !viewer->has_met_source) {
    viewer->has_met_source = true;
    const struct viewer_options *options = &viewer->options;
    lens->level = options->keeps_level ? options->level : lesson_level(source, options->level);
    if (lesson_is(source) && lesson_of(source)->mistakes->len > 0)
      viewer_say(viewer, "%s", (char *)lesson_of(source)->mistakes->pdata[0]);
  }
  if (viewer->target->lesson && !viewer->has_finished && cursor_is_at_end(&viewer->cursor) &&
      lens->loop->cut == CUT_NONE && !session_error(viewer->session)) {
    viewer->has_finished = true;
    g_autoptr(GError) error = NULL;
    progress_add(viewer->target->lesson, &error);
    viewer_say_error(viewer, error);
  }
}

void lessons_key(struct viewer *viewer, const struct key *key) {
  struct menu *menu = &viewer->menu;
  if (key_is(key, "Esc") && !menu->snippet && viewer->session)
    viewer->shows_menu = false;
  enum menu_choice choice = menu_key(menu, key, action_for_key(viewer->actions, key->name),
                                     viewer->width, viewer->height);
  viewer->wants_to_quit = choice == MENU_QUIT;
  if (choice == MENU_LESSON)
    open_lesson(viewer, menu->selected);
  if (choice == MENU_SNIPPET) {
    g_autofree char *text = g_string_free(g_steal_pointer(&menu->snippet), false);
    bool is_module = g_regex_match_simple("^(import\\s|export\\s|await\\s)", text,
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    editing_open_snippet(viewer, is_module ? "snippet.mjs" : "snippet.js", text);
  }
}

void lessons_next(struct viewer *viewer) {
  if (!load_menu(viewer))
    return;
  int next = course_find(viewer->menu.course, viewer->lesson) + 1;
  if (next == 0 || next == (int)viewer->menu.course->units->len)
    lessons_show_list(viewer);
  else
    open_lesson(viewer, next);
}
