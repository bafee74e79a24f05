#include "tui/menu.h"

#include "runtime/runtimes.h"
#include "session/bounds.h"
#include "view/margins.h"
#include "words/text.h"

#include <string.h>

enum { FIRST_ROW = 2, ROWS_AROUND_LIST = 4, NAME_WIDTH = 18, SNIPPET_TAIL = 16 << 10 };

bool menu_load(struct menu *menu, const struct runtime_options *options, GError **error) {
  *menu = (struct menu){.course = course_load(error)};
  if (!menu->course)
    return false;
  menu->titles = g_ptr_array_new_with_free_func(g_free);
  guint in_all = menu->course->len;
  for (guint i = 0; i < menu->course->len;) {
    const struct demo *demo = menu->course->pdata[i];
    if (runtime_is_available(demo->runtime, options, NULL))
      g_ptr_array_add(menu->titles, demo_title(menu->course->pdata[i++]));
    else
      g_ptr_array_remove_index(menu->course, i);
  }
  menu->notice = menu->course->len == in_all ? NULL : "no Node here: C engine only";
  return true;
}

static void drop_snippet(struct menu *menu) {
  if (menu->snippet)
    g_string_free(g_steal_pointer(&menu->snippet), true);
}

void menu_clear(struct menu *menu) {
  g_clear_pointer(&menu->course, g_ptr_array_unref);
  g_clear_pointer(&menu->titles, g_ptr_array_unref);
  drop_snippet(menu);
}

static bool is(const struct key *key, const char *name) {
  return strcmp(key->name, name) == 0;
}

bool edit_text(GString *text, const struct key *key) {
  if (is(key, "Backspace")) {
    const char *last = g_utf8_find_prev_char(text->str, text->str + text->len);
    g_string_truncate(text, last ? (gsize)(last - text->str) : 0);
    return true;
  }
  const char *typed = is(key, "space")   ? " "
                      : is(key, "Tab")   ? "\t"
                      : is(key, "Enter") ? "\n"
                                         : key->name;
  if (strlen(typed) == 1 && text->len <= LIMIT_SOURCE_BYTES)
    g_string_append(text, typed);
  return strlen(typed) == 1;
}

static enum menu_choice snippet_key(struct menu *menu, const struct key *key) {
  bool is_done = is(key, "Ctrl-D") || (is(key, "PasteEnd") && menu->runs_when_pasted);
  if (is_done && menu->snippet->len > 0)
    return MENU_SNIPPET;
  if (is_done || is(key, "Esc"))
    drop_snippet(menu);
  else
    edit_text(menu->snippet, key);
  return MENU_STAY;
}

static int first_listed(const struct menu *menu, int height) {
  int rows = MAX(height - ROWS_AROUND_LIST, 1);
  return MAX(menu->selected - rows + 1, 0);
}

enum menu_choice menu_key(struct menu *menu, const struct key *key, const struct action *action,
                          int height) {
  if (menu->snippet)
    return snippet_key(menu, key);
  int count = (int)menu->course->len;
  int clicked = first_listed(menu, height) + key->y - FIRST_ROW;
  if (is(key, "Click") && key->y >= FIRST_ROW && key->y < height - 2 && clicked < count) {
    menu->selected = clicked;
    return MENU_LESSON;
  }
  if (is(key, "p") || is(key, "PasteStart")) {
    menu->snippet = g_string_new(NULL);
    menu->runs_when_pasted = is(key, "PasteStart");
  }
  if (is(key, "Enter") || (action->flags & ACTION_OPENS_LESSON))
    return MENU_LESSON;
  int move = action->list_move + is(key, "WheelDown") - is(key, "WheelUp");
  menu->selected = CLAMP(menu->selected + move, 0, count - 1);
  return action->flags & ACTION_QUITS ? MENU_QUIT : MENU_STAY;
}

static void draw_list(const struct menu *menu, struct grid *grid, struct rectangle inside) {
  int first = first_listed(menu, grid->height);
  for (int row = 0; row < inside.height && first + row < (int)menu->course->len; row++) {
    int index = first + row;
    g_autofree char *text =
        g_strdup_printf("%s %2d  %-*s%s ", index == menu->selected ? "▶" : " ", index + 1,
                        NAME_WIDTH, ((const struct demo *)menu->course->pdata[index])->name,
                        (const char *)menu->titles->pdata[index]);
    grid_text(grid, inside.x, inside.y + row, inside.width,
              index == menu->selected ? STYLE_BOLD | STYLE_REVERSE : ROLE_PLAIN, text);
  }
}

struct grid *menu_draw(const struct menu *menu, const char *status, int width, int height) {
  struct grid *grid = grid_new(width, height);
  g_autofree char *position = g_strdup_printf("%d of %u", menu->selected + 1, menu->course->len);
  int used =
      grid_text_at_right(grid, 1, 0, width - 2, ROLE_PLAIN, menu->notice ? menu->notice : position);
  grid_text(grid, 1, 0, width - used - 4, STYLE_BOLD,
            "loopscope: the event loop, one callback at a time");
  struct rectangle inside = grid_box(grid, (struct rectangle){0, 1, width, MAX(height - 2, 0)},
                                     menu->snippet ? "Paste or type JavaScript" : "Lessons",
                                     (struct border){ROLE_BORDER, STYLE_BOLD, false});
  const char *keys = "↓ ↑ choose  Enter open  p paste a snippet of your own  q quit";
  if (menu->snippet) {
    gsize start = menu->snippet->len - MIN(menu->snippet->len, SNIPPET_TAIL);
    g_autofree char *printable = text_printable(menu->snippet->str + start, -1);
    g_autofree char *text = g_strconcat(printable, "_", NULL);
    grid_paragraph(grid, inside, G_MAXINT, ROLE_PLAIN, text);
    keys = "Ctrl-D run it  Esc cancel";
  } else {
    draw_list(menu, grid, inside);
  }
  if (status)
    grid_text(grid, 1, height - 1, width - 1, STYLE_BOLD, status);
  else
    margins_draw_keys(grid, (struct rectangle){1, height - 1, width - 1, 1}, keys);
  return grid;
}
