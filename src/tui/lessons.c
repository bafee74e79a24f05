#include "tui/lessons.h"

#include "tui/editing.h"
#include "tui/runs.h"

static bool load_menu(struct viewer *viewer) {
  g_autoptr(GError) error = NULL;
  if (!viewer->menu.course)
    menu_load(&viewer->menu, &viewer->options.session.launch.runtime, &error);
  return viewer_say_error(viewer, error);
}

void lessons_show_list(struct viewer *viewer) {
  viewer->shows_menu = load_menu(viewer);
  if (viewer->shows_menu)
    viewer->menu.selected = MAX(course_find(viewer->menu.course, viewer->lesson), 0);
}

static void open_lesson(struct viewer *viewer, int position) {
  const struct demo *demo = viewer->menu.course->pdata[position];
  g_autofree char *name = g_strconcat("demo:", demo->name, NULL);
  g_autoptr(GError) error = NULL;
  struct target *target = target_resolve(name, NULL, &error);
  if (target)
    runs_open(viewer, target, &error);
  viewer_say_error(viewer, error);
}

void lessons_key(struct viewer *viewer, const struct key *key) {
  struct menu *menu = &viewer->menu;
  if (g_str_equal(key->name, "Esc") && !menu->snippet && viewer->session)
    viewer->shows_menu = false;
  enum menu_choice choice =
      menu_key(menu, key, action_for_key(viewer->actions, key->name), viewer->height);
  viewer->wants_to_quit = choice == MENU_QUIT;
  if (choice == MENU_LESSON)
    open_lesson(viewer, menu->selected);
  if (choice == MENU_SNIPPET) {
    g_autofree char *text = g_string_free(g_steal_pointer(&menu->snippet), false);
    bool is_module = g_regex_match_simple("^(import\\s|export\\s|await\\s)", text,
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    editing_open_copy(viewer, is_module ? "snippet.mjs" : "snippet.js", text, false);
  }
}

void lessons_next(struct viewer *viewer) {
  if (!load_menu(viewer))
    return;
  int next = course_find(viewer->menu.course, viewer->lesson) + 1;
  if (next == 0 || next == (int)viewer->menu.course->len)
    lessons_show_list(viewer);
  else
    open_lesson(viewer, next);
}
