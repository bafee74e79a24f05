#include "tui/predict.h"

#include "view/card.h"
#include "view/sheet.h"
#include "words/narration.h"
#include "words/text.h"

enum { INDENT = 5, NARROWEST_LIST = 22, WIDEST_LIST = 70, FIRST_LETTER = 'a' };

/* In a list, in place of a print's index. */
enum { NEXT_PLACE = -1, DIVIDER = -2 };

/* It is posed once the run has printed all that will be asked about. */
static void catch_up(struct viewer *viewer) {
  struct guess *guess = &viewer->guess;
  const struct loop *loop = viewer->cursor.lens.loop;
  if (guess->is_posed)
    return;
  guess_collect(guess, loop);
  guess->is_posed = loop->has_ended || guess->has_more;
  guess->has_more = guess->has_more || loop->cut != CUT_NONE;
  session_set_cursor(viewer->session,
                     guess->is_posed ? viewer->cursor.lens.at : SESSION_NEVER_HOLD);
  if (guess->is_posed && guess->count < 2) {
    viewer_say(viewer, "This program prints %s, so there is nothing to put in order.",
               guess->count ? "only once" : "nothing");
    guess_clear(guess);
  }
}

void predict_open(struct viewer *viewer) {
  cursor_halt(&viewer->cursor);
  viewer->quiz = (struct quiz){0};
  viewer->view.overlay = NULL;
  viewer->guess.is_open = viewer->cursor.lens.loop->main_source != NULL;
}

static void check(struct viewer *viewer) {
  uint32_t mistake;
  char *verdict = guess_judge(&viewer->guess, viewer->cursor.lens, &mistake);
  if (!mistake) {
    viewer->guess.praise = verdict;
    return;
  }
  guess_clear(&viewer->guess);
  cursor_jump(&viewer->cursor, mistake);
  viewer->verdict = verdict;
}

static void confirm(struct viewer *viewer) {
  struct guess *guess = &viewer->guess;
  if (guess->praise) {
    guess_clear(guess);
    cursor_jump(&viewer->cursor, 0);
  } else if (!guess->is_posed) {
    guess->is_posed = guess->has_more = guess->count > 1;
  } else if (guess->placed_count < guess->count) {
    guess_place(guess, guess->selected);
  } else {
    check(viewer);
  }
}

struct plan {
  struct rectangle body, code, list;
  int rows[ORDER_MOST_PRINTS + 2], row_count;
  int first_row; /* that is in sight */
};

static struct sheet sheet_of(const struct viewer *viewer) {
  return (struct sheet){viewer->cursor.lens.loop->main_source, NULL};
}

/* Those that have been placed, the next place, and under a line those that are left. */
static int list_rows(const struct guess *guess, struct plan *plan) {
  for (int i = 0; i < guess->placed_count; i++)
    plan->rows[plan->row_count++] = guess->placed[i];
  if (guess->placed_count == guess->count)
    return plan->row_count - 1;
  plan->rows[plan->row_count++] = NEXT_PLACE;
  plan->rows[plan->row_count++] = DIVIDER;
  int selected_row = 0;
  for (int i = 0; i < guess->count; i++) {
    selected_row = i == guess->selected ? plan->row_count : selected_row;
    if (!guess_is_placed(guess, i))
      plan->rows[plan->row_count++] = i;
  }
  return selected_row;
}

static struct plan plan_of(const struct viewer *viewer) {
  const struct guess *guess = &viewer->guess;
  struct plan plan = {0};
  int selected_row = guess->is_posed ? list_rows(guess, &plan) : 0;
  struct sheet sheet = sheet_of(viewer);
  int list_width = NARROWEST_LIST;
  for (int i = 0; guess->is_posed && i < guess->count; i++)
    list_width = MAX(list_width, MIN(INDENT + text_width(guess->prints[i].text) + 3, WIDEST_LIST));
  int wanted = sheet_width(&sheet) + 2 + list_width;
  int width = card_width(wanted, viewer->width);
  list_width = MIN(list_width, MAX(width - (wanted - list_width), width * 2 / 5));
  plan.code = plan.list = plan.body =
      card_body(viewer->width, viewer->height, wanted,
                sheet_height(&sheet, width - list_width - 2) + 2, true);
  plan.code.width -= list_width;
  plan.list.x += plan.code.width;
  plan.list.width = list_width;
  plan.first_row = MAX(selected_row - (plan.list.height - 3), 0);
  return plan;
}

static void click(struct viewer *viewer, const struct key *key) {
  struct plan plan = plan_of(viewer);
  int row = plan.first_row + key->y - plan.list.y - 1;
  if (rectangles_meet(plan.list, (struct rectangle){key->x, key->y, 1, 1}) && row >= 0 &&
      row < plan.row_count)
    guess_place(&viewer->guess, plan.rows[row]);
}

/* The keys of a clicker only move the choice, so none can end the question. */
void predict_key(struct viewer *viewer, const struct key *key, const struct action *action) {
  struct guess *guess = &viewer->guess;
  catch_up(viewer);
  if (!guess->is_open)
    return;
  guess->skipped_lines += key_scroll(key);
  if (action->run == predict_open || key_is(key, "Esc"))
    guess_clear(guess);
  else if (key_is(key, "Enter") || (guess->praise && (action->flags & ACTION_GOES_ON)))
    confirm(viewer);
  else if (!guess->is_posed || guess->praise)
    return;
  else if (key_is(key, "Backspace"))
    guess_take_back(guess);
  else if (key_is(key, "Click"))
    click(viewer, key);
  else if (g_ascii_islower(key->name[0]) && !key->name[1])
    guess_place(guess, key->name[0] - FIRST_LETTER);
  else if (abs(action->list_move) == 1)
    guess_select(guess, action->list_move);
}

static void draw_row(struct grid *grid, const struct guess *guess, int row, int index,
                     struct rectangle area) {
  if (index == DIVIDER) {
    grid_fill(grid, area, ROLE_BORDER, U'┄');
    grid_text(grid, area.x + 1, area.y, area.width - 1, ROLE_ASIDE, " choose from ");
    return;
  }
  bool is_left = row > guess->placed_count;
  bool is_selected = is_left && index == guess->selected;
  g_autofree char *mark =
      is_left ? g_strdup_printf("%s %c)", is_selected ? "▶" : " ", FIRST_LETTER + index)
              : g_strdup_printf("%s%2d.", guess->praise ? "✓" : " ", row + 1);
  unsigned style = is_selected ? STYLE_SOLID : is_left ? ROLE_PLAIN : STYLE_BOLD;
  grid_fill(grid, area, style, ' ');
  grid_text(grid, area.x, area.y, area.width, is_left ? style | STYLE_BOLD : ROLE_ASIDE, mark);
  grid_text(grid, area.x + INDENT, area.y, area.width - INDENT, style,
            index == NEXT_PLACE ? "?" : guess->prints[index].text);
}

static char *question_of(const struct guess *guess, const char **keys) {
  *keys = "Enter watch it run  z leave  q quit";
  if (guess->praise)
    return g_strdup(guess->praise);
  *keys = guess->count > 1 ? "Enter ask about those  z leave  q quit" : "z leave  q quit";
  if (!guess->is_posed)
    return g_strdup_printf("The program is still running, and has printed %d time%s so far.",
                           guess->count, guess->count == 1 ? "" : "s");
  *keys = "Enter check  Backspace undo  J K scroll  z leave  q quit";
  if (guess->placed_count == guess->count)
    return g_strdup("Is that your answer? Press Enter to check it.");
  *keys = "↓ ↑ choose  Enter take it  Backspace undo  J K scroll  z leave  q quit";
  return g_strdup_printf("What does it print %s? Press the letter.%s",
                         guess->placed_count ? "next" : "first",
                         guess->has_more ? " Only the start of its output is asked for." : "");
}

struct grid *predict_draw(struct viewer *viewer) {
  struct guess *guess = &viewer->guess;
  catch_up(viewer);
  if (!guess->is_open)
    return NULL;
  struct grid *grid = grid_new(viewer->width, viewer->height);
  struct plan plan = plan_of(viewer);
  struct card card = {.title = narration_title(viewer->cursor.lens.loop, ""),
                      .aside = "predict the output",
                      .status = viewer->status};
  g_autofree char *question = question_of(guess, &card.keys);
  card.words = question;
  card_draw(grid, &card, plan.body);
  struct sheet sheet = sheet_of(viewer);
  sheet_draw_framed(grid, &sheet, plan.code, &guess->skipped_lines);
  struct rectangle inside = grid_box(grid, plan.list, "Your order", PLAIN_BORDER);
  for (int y = 0, row = plan.first_row; y < inside.height && row < plan.row_count; y++, row++)
    draw_row(grid, guess, row, plan.rows[row], rectangle_row(inside, y));
  return grid;
}
