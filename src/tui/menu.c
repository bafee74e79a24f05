#include "tui/menu.h"

#include "runtime/runtimes.h"
#include "session/bounds.h"
#include "session/progress.h"
#include "source/lesson.h"
#include "view/card.h"
#include "view/sheet.h"
#include "words/text.h"

#include <string.h>

enum {
  SNIPPET_TAIL = 16 << 10,
  TITLE_INDENT = 7,
  WIDEST_LIST = 56,
  PREVIEW_WIDTH = 84,
  NARROWEST_PREVIEW = 34
};

bool menu_load(struct menu *menu, const char *directory, const struct runtime_options *options,
               GError **error) {
  g_autoptr(course_t) course = course_read(directory, error);
  if (!course)
    return false;
  GPtrArray *units = course->units;
  guint in_all = units->len;
  for (guint i = in_all; i-- > 0;) {
    const struct runtime *runtime = course_unit(course, (int)i)->runtime;
    if (!runtime_is_available(runtime, options, units->len == 1 ? error : NULL))
      g_ptr_array_remove_index(units, i);
  }
  if (units->len == 0)
    return false;
  menu_clear(menu);
  *menu = (struct menu){.course = g_steal_pointer(&course),
                        .finished = progress_load(),
                        .notice = units->len == in_all ? NULL : "no Node here: C engine only"};
  return true;
}

static int count_of(const struct menu *menu) {
  return (int)menu->course->units->len;
}

static bool is_finished(const struct menu *menu, int position) {
  return g_hash_table_contains(menu->finished, course_unit(menu->course, position)->target);
}

void menu_select(struct menu *menu, const char *target) {
  int position = course_find(menu->course, target);
  for (int i = 0; position < 0 && i < count_of(menu); i++)
    position = is_finished(menu, i) ? -1 : i;
  menu->selected = MAX(position, 0);
}

static void drop_snippet(struct menu *menu) {
  if (menu->snippet)
    g_string_free(g_steal_pointer(&menu->snippet), true);
}

void menu_clear(struct menu *menu) {
  g_clear_pointer(&menu->course, course_free);
  g_clear_pointer(&menu->finished, g_hash_table_unref);
  drop_snippet(menu);
}

bool edit_text(GString *text, const struct key *key) {
  if (key_is(key, "Backspace")) {
    const char *last = g_utf8_find_prev_char(text->str, text->str + text->len);
    g_string_truncate(text, last ? (gsize)(last - text->str) : 0);
    return true;
  }
  const char *typed = key_is(key, "space")   ? " "
                      : key_is(key, "Tab")   ? "\t"
                      : key_is(key, "Enter") ? "\n"
                                             : key->name;
  if (strlen(typed) == 1 && text->len <= LIMIT_SOURCE_BYTES)
    g_string_append(text, typed);
  return strlen(typed) == 1;
}

static enum menu_choice snippet_key(struct menu *menu, const struct key *key) {
  bool is_done = key_is(key, "Ctrl-D") || (key_is(key, "PasteEnd") && menu->runs_when_pasted);
  if (is_done && menu->snippet->len > 0)
    return MENU_SNIPPET;
  if (is_done || key_is(key, "Esc"))
    drop_snippet(menu);
  else
    edit_text(menu->snippet, key);
  return MENU_STAY;
}

struct row {
  int position; /* of a lesson */
  enum { ROW_GAP, ROW_CHAPTER, ROW_LESSON } sort;
};

struct plan {
  struct rectangle body, list, preview;
  GArray *rows; /* from the first that is in sight */
  int below;    /* lessons */
};

static void list_rows(const struct menu *menu, GArray *rows, int *selected_row) {
  for (int i = 0; i < count_of(menu); i++) {
    const char *chapter = course_unit(menu->course, i)->chapter;
    bool opens =
        chapter && (i == 0 || g_strcmp0(chapter, course_unit(menu->course, i - 1)->chapter));
    for (unsigned sort = !opens ? ROW_LESSON
                         : i    ? ROW_GAP
                                : ROW_CHAPTER;
         sort <= ROW_LESSON; sort++)
      g_array_append_vals(rows, &(struct row){i, sort}, 1);
    *selected_row = i == menu->selected ? (int)rows->len - 1 : *selected_row;
  }
}

/* The caller frees its rows. */
static struct plan plan_of(const struct menu *menu, int width, int height) {
  struct plan plan = {.rows = g_array_new(false, false, sizeof(struct row))};
  int selected_row = 0;
  list_rows(menu, plan.rows, &selected_row);
  int wanted = 0;
  for (int i = 0; i < count_of(menu); i++)
    wanted = MAX(wanted, TITLE_INDENT + text_width(course_title_of(course_unit(menu->course, i))));
  wanted = CLAMP(wanted + 3, NARROWEST_PREVIEW, WIDEST_LIST);
  plan.list = plan.preview = plan.body =
      card_body(width, height, wanted + PREVIEW_WIDTH, (int)plan.rows->len + 2, false);
  if (plan.body.width >= 2 * NARROWEST_PREVIEW)
    plan.list.width = MIN(wanted, plan.body.width - NARROWEST_PREVIEW);
  plan.preview.x += plan.list.width;
  plan.preview.width -= plan.list.width;
  int room = MAX(plan.list.height - 2, 1);
  int first = CLAMP(selected_row - room / 2, 0, MAX((int)plan.rows->len - room, 0));
  g_array_remove_range(plan.rows, 0, (guint)first);
  g_array_set_size(plan.rows, MIN(plan.rows->len, (guint)room));
  const struct row *last = &g_array_index(plan.rows, struct row, plan.rows->len - 1);
  plan.below = count_of(menu) - last->position - (last->sort == ROW_LESSON);
  return plan;
}

/* The lesson that is under the pointer, or -1. */
static int position_at(const struct menu *menu, const struct key *key, int width, int height) {
  struct plan plan = plan_of(menu, width, height);
  g_autoptr(GArray) rows = plan.rows;
  struct rectangle pointer = {key->x, key->y, 1, 1};
  guint index = (guint)(key->y - plan.list.y - 1);
  if (rectangles_meet(plan.preview, pointer))
    return menu->selected;
  return rectangles_meet(plan.list, pointer) && index < rows->len &&
                 g_array_index(rows, struct row, index).sort != ROW_GAP
             ? g_array_index(rows, struct row, index).position
             : -1;
}

enum menu_choice menu_key(struct menu *menu, const struct key *key, const struct action *action,
                          int width, int height) {
  if (menu->snippet)
    return snippet_key(menu, key);
  int clicked = key_is(key, "Click") ? position_at(menu, key, width, height) : -1;
  if (clicked >= 0) {
    menu->selected = clicked;
    return MENU_LESSON;
  }
  if (key_is(key, "p") || key_is(key, "PasteStart")) {
    menu->snippet = g_string_new(NULL);
    menu->runs_when_pasted = key_is(key, "PasteStart");
  }
  if (key_is(key, "Enter") || (action->flags & ACTION_OPENS_LESSON))
    return MENU_LESSON;
  int move = action->list_move + key_scroll(key);
  menu->selected = CLAMP(menu->selected + move, 0, count_of(menu) - 1);
  return action->flags & ACTION_QUITS ? MENU_QUIT : MENU_STAY;
}

static void draw_row(const struct menu *menu, struct grid *grid, const struct row *row,
                     struct rectangle area) {
  const struct unit *unit = course_unit(menu->course, row->position);
  bool is_selected = row->position == menu->selected;
  if (row->sort == ROW_CHAPTER)
    grid_text(grid, area.x + 1, area.y, area.width - 1, STYLE_BOLD | STYLE_UNDERLINE,
              unit->chapter);
  if (row->sort != ROW_LESSON)
    return;
  g_autofree char *text = g_strdup_printf("%s%s %2d  %s", is_selected ? "▶" : " ",
                                          is_finished(menu, row->position) ? "✓" : " ",
                                          row->position + 1, course_title_of(unit));
  grid_fill(grid, area, is_selected ? STYLE_SOLID : ROLE_PLAIN, ' ');
  grid_text(grid, area.x, area.y, area.width, is_selected ? STYLE_SOLID : ROLE_PLAIN, text);
}

static void draw_words(struct grid *grid, struct rectangle *rest, unsigned style,
                       const char *text) {
  struct rectangle area = {rest->x + 1, rest->y, rest->width - 2, rest->height};
  int used = text ? MIN(grid_paragraph(grid, area, 0, style, text) + 1, rest->height) : 0;
  rest->y += used;
  rest->height -= used;
}

static void draw_preview(const struct menu *menu, struct grid *grid, struct rectangle area) {
  const struct unit *unit = course_unit(menu->course, menu->selected);
  const struct lesson *lesson = lesson_of(unit->source);
  struct rectangle rest =
      grid_box(grid, area, menu->course->name ? unit->source->name : unit->target, PLAIN_BORDER);
  draw_words(grid, &rest, ROLE_ERROR, lesson->mistakes->len ? lesson->mistakes->pdata[0] : NULL);
  draw_words(grid, &rest, ROLE_PLAIN, lesson->introduction);
  grid_note_lines_below(grid, area,
                        sheet_draw(grid, &(struct sheet){unit->source, NULL}, rest, &(int){0}));
}

static void draw_list(const struct menu *menu, struct grid *grid, const struct plan *plan) {
  struct rectangle inside = grid_box(grid, plan->list, "Lessons", PLAIN_BORDER);
  for (int y = 0; y < MIN(inside.height, (int)plan->rows->len); y++)
    draw_row(menu, grid, &g_array_index(plan->rows, struct row, y), rectangle_row(inside, y));
  g_autofree char *more = g_strdup_printf("%d more", plan->below);
  if (plan->below > 0)
    grid_note(grid, plan->list, plan->list.height - 1, more);
  if (plan->preview.width > 0)
    draw_preview(menu, grid, plan->preview);
}

static void draw_snippet(const GString *snippet, struct grid *grid, struct rectangle area) {
  g_autofree char *printable =
      text_printable(snippet->str + snippet->len - MIN(snippet->len, SNIPPET_TAIL), -1);
  g_autofree char *text = g_strconcat(printable, "_", NULL);
  grid_paragraph(grid, grid_box(grid, area, "Paste or type JavaScript", PLAIN_BORDER), G_MAXINT,
                 ROLE_PLAIN, text);
}

struct grid *menu_draw(const struct menu *menu, const char *status, int width, int height) {
  struct grid *grid = grid_new(width, height);
  struct plan plan = plan_of(menu, width, height);
  int finished = 0;
  for (int i = 0; i < count_of(menu); i++)
    finished += is_finished(menu, i);
  g_autofree char *progress = g_strdup_printf("%d of %d finished", finished, count_of(menu));
  g_autofree char *title = g_strconcat(
      "loopscope: ",
      menu->course->name ? menu->course->name : "the event loop, one callback at a time", NULL);
  struct card card = {.title = title,
                      .aside = menu->notice ? menu->notice : progress,
                      .keys = menu->snippet
                                  ? "Ctrl-D run it  Esc cancel"
                                  : "↓ ↑ choose  Enter open  p paste a snippet of your own  q quit",
                      .status = status};
  card_draw(grid, &card, plan.body);
  if (menu->snippet)
    draw_snippet(menu->snippet, grid, plan.body);
  else
    draw_list(menu, grid, &plan);
  g_array_unref(plan.rows);
  return grid;
}
