/* The call stack, which grows upwards. Under each frame are its variables, and under them all is
 * where the callback came from. */
#include "model/causes.h"
#include "runtime/runtimes.h"
#include "view/scene.h"
#include "words/calls.h"
#include "words/text.h"
#include "words/variable_list.h"

/* Where there are too many rows, those of the lowest rank go first. */
enum rank {
  RANK_OUTER_VARIABLE,
  RANK_FAR_CAUSE,
  RANK_CAUSE,
  RANK_VARIABLE,
  RANK_CHANGE,
  RANK_FRAME
};

enum { MOST_CAUSES = 200 };

struct row {
  char *text;
  unsigned style;
  enum rank rank;
  bool is_heading; /* of the rows after it */
};

static void clear_row(gpointer row) {
  g_free(((struct row *)row)->text);
}

static void add_row(GArray *rows, enum rank rank, unsigned style, const char *text) {
  g_array_append_vals(rows, &(struct row){g_strdup(text), style, rank, false}, 1);
}

static void add_heading(GArray *rows, enum rank rank, const char *words) {
  g_array_append_vals(rows, &(struct row){g_strdup_printf("┄ %s ┄", words), ROLE_ASIDE, rank, true},
                      1);
}

/* Functions, and what this one never uses, are left to the full list. */
static void add_variables(GArray *rows, struct lens lens, uint32_t scope, bool is_top) {
  const struct loop *loop = lens.loop;
  for (const struct binding *each = scope_first(loop, scope); each; each = scope_next(loop, each)) {
    if (!each->variable || each->bound_as == BOUND_UNUSED ||
        (each->bound_as == BOUND_RESULT &&
         g_strcmp0(scope_value(lens, each->variable), "undefined") == 0))
      continue;
    bool has_changed;
    g_autofree char *value = variable_list_value(lens, each->variable, &has_changed);
    g_autofree char *text =
        g_strdup_printf(" %s %s", loop_variable(loop, each->variable)->name, value);
    bool is_news = has_changed || each->bound_as == BOUND_RESULT;
    if (each->bound_as == BOUND_ARGUMENT || each->bound_as == BOUND_RESULT ||
        !text_is_function(value))
      add_row(rows,
              is_news && is_top ? RANK_CHANGE
              : is_top          ? RANK_VARIABLE
                                : RANK_OUTER_VARIABLE,
              is_news                             ? ROLE_CHANGED
              : scope_value(lens, each->variable) ? ROLE_PLAIN
                                                  : ROLE_ASIDE,
              text);
  }
}

static void add_frames(GArray *rows, struct lens lens, uint32_t running) {
  const struct loop *loop = lens.loop;
  unsigned role = style_of_queue(loop_occurrence(loop, running)->queue);
  uint32_t top = loop_own_frame(loop, lens_moment(lens)->frame);
  uint32_t scope = scope_of_top(lens);
  bool says_if_missing = scope_is_recorded(loop);
  for (uint32_t frame = lens_moment(lens)->frame; frame; frame = loop_frame(loop, frame)->caller) {
    bool is_call = loop_frame(loop, frame)->is_call;
    add_row(rows, RANK_FRAME, is_call ? ROLE_PLAIN : role | STYLE_BOLD,
            calls_label(lens, frame, scope).text);
    if (is_call)
      continue;
    add_variables(rows, lens, scope, frame == top);
    if (!scope_was_taken(loop, scope) && says_if_missing)
      add_row(rows, frame == top ? RANK_VARIABLE : RANK_OUTER_VARIABLE, ROLE_ASIDE,
              " values not taken");
    says_if_missing = scope != 0;
    scope = scope_of_caller(loop, scope);
  }
}

static void add_stack(GArray *rows, struct lens lens) {
  uint32_t running = state_running(lens);
  if (running && lens_moment(lens)->frame) {
    add_frames(rows, lens, running);
  } else if (state_shows(lens, running)) {
    add_row(rows, RANK_FRAME,
            style_of_queue(loop_occurrence(lens.loop, running)->queue) | STYLE_BOLD,
            label_at(lens, running).text);
  } else {
    g_autofree char *text =
        g_strdup_printf("(%s)", running ? runtimes[lens.loop->runtime]->own_code : "empty");
    add_row(rows, RANK_FRAME, running ? ROLE_INTERNAL : ROLE_ASIDE, text);
  }
}

static void add_last_seen(GArray *rows, struct lens lens) {
  struct lens last = variable_list_lens(lens);
  if (last.at == lens.at)
    return;
  add_heading(rows, RANK_CHANGE, "last seen");
  add_variables(rows, lens, scope_of_top(last), true);
}

static void add_causes(GArray *rows, struct lens lens, guint most) {
  const struct loop *loop = lens.loop;
  guint first = rows->len;
  while ((lens.at = causes_of_moment(lens)) != 0 && rows->len - first < most) {
    bool is_nearest = rows->len == first;
    if (is_nearest)
      add_heading(rows, RANK_CAUSE, "came from");
    uint32_t top = loop_own_frame(loop, lens_moment(lens)->frame);
    uint32_t scope = scope_of_top(lens);
    for (uint32_t frame = top; frame && rows->len - first < most;
         frame = loop_frame(loop, frame)->caller) {
      if (loop_frame(loop, frame)->is_call)
        continue;
      g_autofree char *text = g_strconcat(frame == top ? "← " : "  ",
                                          calls_label_with_line(lens, frame, scope).text, NULL);
      add_row(rows, is_nearest && frame == top ? RANK_CAUSE : RANK_FAR_CAUSE, ROLE_ASIDE, text);
      scope = scope_of_caller(loop, scope);
    }
  }
  if (lens.at)
    add_row(rows, RANK_FAR_CAUSE, ROLE_ASIDE, "← …");
}

static void drop_bare_headings(GArray *rows) {
  for (guint i = rows->len; i-- > 0;)
    if (g_array_index(rows, struct row, i).is_heading &&
        (i + 1 == rows->len || g_array_index(rows, struct row, i + 1).is_heading))
      g_array_remove_index(rows, i);
}

/* Returns whether it has dropped a variable. */
static bool fit(GArray *rows, guint height) {
  bool has_dropped = false;
  for (enum rank rank = 0; rank < RANK_FRAME; rank++) {
    for (guint i = rows->len; i-- > 0 && rows->len > height;) {
      if (g_array_index(rows, struct row, i).rank == rank) {
        has_dropped = has_dropped || (rank != RANK_CAUSE && rank != RANK_FAR_CAUSE);
        g_array_remove_index(rows, i);
      }
    }
  }
  drop_bare_headings(rows);
  return has_dropped;
}

static void draw_rows(struct scene *scene, struct rectangle inside, const GArray *rows) {
  int count = (int)rows->len;
  int first = scene_scroll(scene, 0, count - inside.height);
  int hidden_below = MAX(count - inside.height - first, 0);
  int y = inside.y + MAX(inside.height - count, 0);
  for (int i = first; i < count - hidden_below; i++, y++) {
    const struct row *row = &g_array_index(rows, struct row, i);
    bool stands_for_more = hidden_below > 0 && i == count - hidden_below - 1;
    grid_text(scene->grid, inside.x + 1, y, inside.width - 1,
              stands_for_more ? ROLE_PLAIN : row->style,
              stands_for_more ? label_format("… %d more", hidden_below + 1).text : row->text);
    if (row->rank == RANK_FRAME)
      scene->landmarks.stack_bottom = (struct point){inside.x + 1, y};
  }
}

static char *title_of(const struct scene *scene) {
  (void)scene;
  return g_strdup("Call stack");
}

static void draw(struct scene *scene, struct rectangle area, struct rectangle inside) {
  struct lens lens = scene->lens;
  g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct row));
  g_array_set_clear_func(rows, clear_row);
  bool shows_all = scene->view->is_enlarged;
  add_stack(rows, lens);
  add_last_seen(rows, lens);
  add_causes(rows, lens, shows_all ? MOST_CAUSES : (guint)MAX(inside.height, 0));
  drop_bare_headings(rows);
  bool has_dropped = !shows_all && fit(rows, (guint)MAX(inside.height, 0));
  scene->landmarks.stack_bottom = (struct point){inside.x + 1, inside.y + inside.height - 1};
  draw_rows(scene, inside, rows);

  const struct note *note =
      state_note(lens.loop, state_running_or_ending(lens), NOTE_LINES_USED_UP);
  if (note && note->moment <= lens.at)
    grid_text(scene->grid, inside.x, area.y + area.height - 1, inside.width, STYLE_BOLD,
              " line steps used up ");
  else if (has_dropped)
    grid_text(scene->grid, inside.x, area.y + area.height - 1, inside.width, ROLE_ASIDE,
              " more variables ");
}

const struct panel stack_panel = {.title = title_of, .draw = draw};
