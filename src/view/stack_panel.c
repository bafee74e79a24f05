/* The call stack, which grows upwards. Under each frame are its variables, and under them all is
 * where the callback came from. */
#include "model/causes.h"
#include "model/hot.h"
#include "runtime/runtimes.h"
#include "view/chips.h"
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

enum {
  MOST_CAUSES = 200,
  CAUSES_MEASURED = 5,
  LONGEST_NAME = 12,
  WIDEST_WANTED = 64,
  WRAP_INDENT = 3,
  MOST_WRAPPED = 4,
  LINE_WIDTH = 10
};

struct row {
  enum { ROW_FRAME, ROW_VARIABLE, ROW_WRAPPED, ROW_CAUSE, ROW_HEADING, ROW_WORDS } sort;
  enum rank rank;
  unsigned style;
  char *name, *value;
  uint32_t line;
  uint32_t depth;  /* of a frame, counting calls into the runtime */
  uint32_t moment; /* to which a click leads */
};

static void clear_row(gpointer data) {
  struct row *row = data;
  g_free(row->name);
  g_free(row->value);
}

static void add_row(GArray *rows, const char *name, struct row row) {
  row.name = g_strdup(name);
  g_array_append_val(rows, row);
}

/* Functions, what this one never uses, and what its callers have yet to initialize are left to the
 * full list. */
static void add_variables(GArray *rows, struct lens lens, uint32_t scope, bool is_top) {
  const struct loop *loop = lens.loop;
  for (const struct binding *each = scope_first(loop, scope); each; each = scope_next(loop, each)) {
    const char *value = scope_value(lens, each->variable);
    bool is_result = each->bound_as == BOUND_RESULT;
    bool is_dull = is_result ? g_strcmp0(value, "undefined") == 0
                             : value && each->bound_as != BOUND_ARGUMENT && text_is_code(value);
    if (!each->variable || each->bound_as == BOUND_UNUSED || is_dull || (!value && !is_top))
      continue;
    bool is_news;
    struct row row = {.sort = ROW_VARIABLE,
                      .value = variable_list_value(lens, each->variable, &is_news)};
    const struct change *change = scope_last_change(lens, each->variable);
    is_news = is_news || is_result;
    row.rank = !is_top || !value ? RANK_OUTER_VARIABLE : is_news ? RANK_CHANGE : RANK_VARIABLE;
    row.style = is_news ? ROLE_CHANGED : value ? ROLE_PLAIN : ROLE_ASIDE;
    row.moment = change ? change->moment : 0;
    add_row(rows, loop_variable(loop, each->variable)->name, row);
  }
}

static void add_frames(GArray *rows, struct lens lens, uint32_t running) {
  const struct loop *loop = lens.loop;
  uint32_t top = loop_own_frame(loop, lens_moment(lens)->frame);
  uint32_t scope = scope_of_top(lens);
  bool says_if_missing = scope_is_recorded(loop);
  uint32_t depth = 0;
  for (uint32_t frame = lens_moment(lens)->frame; frame; frame = loop_frame(loop, frame)->caller)
    depth++;
  for (uint32_t frame = lens_moment(lens)->frame; frame;
       frame = loop_frame(loop, frame)->caller, depth--) {
    bool is_call = loop_frame(loop, frame)->is_call;
    add_row(rows, calls_name(lens, frame, scope).text,
            (struct row){.sort = ROW_FRAME,
                         .rank = RANK_FRAME,
                         .style = is_call ? ROLE_SCRIPT | STYLE_REVERSE
                                          : chips_role(lens, running) | STYLE_SOLID,
                         .line = is_call ? 0 : site_shown_line(loop_site_of_frame(loop, frame)),
                         .depth = depth});
    if (is_call)
      continue;
    add_variables(rows, lens, scope, frame == top);
    if (!scope_was_taken(loop, scope) && says_if_missing)
      add_row(rows, "values not taken",
              (struct row){.sort = ROW_WORDS,
                           .rank = frame == top ? RANK_VARIABLE : RANK_OUTER_VARIABLE,
                           .style = ROLE_ASIDE});
    says_if_missing = scope != 0;
    scope = scope_of_caller(loop, scope);
  }
}

static void add_stack(GArray *rows, struct lens lens) {
  uint32_t running = state_running(lens);
  const struct sample *sample = hot_sample_at(lens.loop, lens.at);
  if (sample && sample->path)
    add_row(rows, label_of_package(sample).text,
            (struct row){
                .sort = ROW_FRAME, .rank = RANK_FRAME, .style = ROLE_INTERNAL | STYLE_REVERSE});
  if (running && lens_moment(lens)->frame && !state_frame_is_past(lens))
    add_frames(rows, lens, running);
  else if (state_shows(lens, running))
    add_row(rows, label_at(lens, running).text,
            (struct row){.sort = ROW_FRAME,
                         .rank = RANK_FRAME,
                         .style = chips_role(lens, running) | STYLE_SOLID,
                         .depth = 1});
  else if (rows->len == 0)
    add_row(rows,
            label_format("(%s)", running ? runtimes[lens.loop->runtime]->own_code : "empty").text,
            (struct row){.sort = ROW_WORDS, .rank = RANK_FRAME, .style = ROLE_ASIDE});
}

static void add_causes(GArray *rows, struct lens lens, guint most) {
  const struct loop *loop = lens.loop;
  add_row(rows, "came from", (struct row){.sort = ROW_HEADING, .rank = RANK_CAUSE});
  guint first = rows->len;
  for (lens.at = causes_of_moment(lens); lens.at && rows->len - first < most;
       lens.at = causes_of_cause(lens)) {
    uint32_t top = loop_own_frame(loop, lens_moment(lens)->frame);
    uint32_t scope = scope_of_top(lens);
    for (uint32_t frame = top; frame && rows->len - first < most;
         frame = loop_frame(loop, frame)->caller) {
      if (loop_frame(loop, frame)->is_call)
        continue;
      add_row(
          rows,
          label_format("%s%s", frame == top ? "" : "in ", calls_name(lens, frame, scope).text).text,
          (struct row){.sort = ROW_CAUSE,
                       .rank = rows->len == first ? RANK_CAUSE : RANK_FAR_CAUSE,
                       .style = frame == top ? ROLE_PLAIN : ROLE_ASIDE,
                       .line = site_shown_line(loop_site_of_frame(loop, frame)),
                       .moment = lens.at});
      scope = scope_of_caller(loop, scope);
    }
  }
  if (lens.at)
    add_row(rows, "and earlier",
            (struct row){.sort = ROW_WORDS, .rank = RANK_FAR_CAUSE, .style = ROLE_ASIDE});
}

static void drop_bare_headings(GArray *rows) {
  for (guint i = rows->len; i-- > 0;)
    if (g_array_index(rows, struct row, i).sort == ROW_HEADING &&
        (i + 1 == rows->len || g_array_index(rows, struct row, i + 1).sort == ROW_HEADING))
      g_array_remove_index(rows, i);
}

static GArray *rows_at(struct lens lens, guint most_causes) {
  GArray *rows = g_array_new(false, false, sizeof(struct row));
  g_array_set_clear_func(rows, clear_row);
  add_stack(rows, lens);
  struct lens last = variable_list_lens(lens);
  if (last.at != lens.at) {
    add_row(rows, "last seen", (struct row){.sort = ROW_HEADING, .rank = RANK_CHANGE});
    add_variables(rows, lens, scope_of_top(last), true);
  }
  add_causes(rows, lens, most_causes);
  drop_bare_headings(rows);
  return rows;
}

static int width_of_names(const GArray *rows) {
  int widest = 0;
  for (guint i = 0; i < rows->len; i++)
    if (g_array_index(rows, struct row, i).sort == ROW_VARIABLE)
      widest = MAX(widest, text_width(g_array_index(rows, struct row, i).name));
  return MIN(widest, LONGEST_NAME);
}

/* A value that would be cut goes under its name, where there are rows to spare. A long one would
 * bury the frames, and is left to the full list. */
static void wrap_values(GArray *rows, int width, guint height) {
  for (guint i = 0; i < rows->len && rows->len < height; i++) {
    struct row *row = &g_array_index(rows, struct row, i);
    if (row->sort != ROW_VARIABLE || text_width(row->name) + 2 + text_width(row->value) <= width)
      continue;
    g_autoptr(GPtrArray) pieces = text_wrap(row->value, MAX(width - WRAP_INDENT, 1));
    if (rows->len + pieces->len > height || pieces->len > MOST_WRAPPED)
      continue;
    *row->value = '\0';
    struct row wrapped = {.sort = ROW_WRAPPED, .style = row->style, .moment = row->moment};
    while (pieces->len > 0) {
      wrapped.name = g_ptr_array_steal_index(pieces, 0);
      g_array_insert_val(rows, ++i, wrapped);
    }
  }
}

static void measure(struct lens lens, struct needs *needs) {
  g_autoptr(GArray) rows = rows_at(lens, CAUSES_MEASURED);
  wrap_values(rows, WIDEST_WANTED, rows->len + MOST_WRAPPED);
  int names = width_of_names(rows);
  for (guint i = 0; i < rows->len; i++) {
    const struct row *row = &g_array_index(rows, struct row, i);
    int width = row->value ? MAX(names, text_width(row->name)) + 3 + text_width(row->value)
                           : text_width(row->name) + (row->line ? LINE_WIDTH : 0);
    scene_need(&needs->panels[PANEL_STACK], MIN(width + 2, WIDEST_WANTED), (int)rows->len);
  }
}

static struct extent width(const struct sizing *sizing) {
  return share_extent(18, 26, MAX(sizing->needs->panels[PANEL_STACK].width + 2, 24));
}

static struct extent height(const struct sizing *sizing) {
  int rows = sizing->needs->panels[PANEL_STACK].height;
  return share_extent(3, 2 + MIN(rows, 10), 2 + MIN(rows, 40));
}

/* Returns whether it has dropped a variable that has a value. */
static bool fit(GArray *rows, guint height) {
  bool has_dropped = false;
  for (enum rank rank = 0; rank < RANK_FRAME; rank++) {
    for (guint i = rows->len; i-- > 0 && rows->len > height;) {
      const struct row *row = &g_array_index(rows, struct row, i);
      has_dropped = has_dropped ||
                    (row->rank == rank && row->sort == ROW_VARIABLE && row->style != ROLE_ASIDE);
      if (row->rank == rank)
        g_array_remove_index(rows, i);
    }
  }
  drop_bare_headings(rows);
  return has_dropped;
}

/* The moment at which the frame of this depth was put on the stack. */
static uint32_t call_of(struct lens lens, uint32_t depth) {
  const struct loop *loop = lens.loop;
  uint32_t begun = loop_occurrence(loop, state_running(lens))->begun;
  uint32_t earliest = lens.at;
  for (uint32_t at = lens.at; at > begun && lens.at - at < STATE_LONGEST_WALK; at--) {
    uint32_t count = 0;
    for (uint32_t frame = loop_moment(loop, at)->frame; frame && count < depth;
         frame = loop_frame(loop, frame)->caller)
      count++;
    if (count < depth)
      break;
    earliest = loop_moment(loop, at)->kind == MOMENT_LINE ? at : earliest;
  }
  return depth == 1 ? begun : earliest;
}

static void draw_row(struct scene *scene, const struct row *row, struct rectangle area, int names) {
  struct grid *grid = scene->grid;
  scene_link(scene, area, row->moment);
  if (row->sort == ROW_FRAME) {
    uint32_t key = row->depth == 1 ? state_running(scene->lens) : FRAME_KEY + row->depth;
    struct chip chip = {key, area, row->style, label_format("%s", row->name),
                        strstr(row->name, ", line ") ? 0 : row->line};
    g_array_append_val(scene->chips, chip);
    if (scene_is_pointed_at(scene, area))
      scene->hit = call_of(scene->lens, row->depth);
  } else if (row->sort == ROW_HEADING) {
    grid_fill(grid, (struct rectangle){area.x + 1, area.y, area.width - 2, 1}, ROLE_BORDER, U'┄');
    grid_text(grid, area.x + 2, area.y, area.width - 3, ROLE_ASIDE,
              label_format(" %s ", row->name).text);
  } else if (row->sort == ROW_VARIABLE) {
    int used = 1 + grid_text(grid, area.x + 1, area.y, area.width - 6, ROLE_ASIDE, row->name);
    int indent = MAX(used + 1, MIN(names + 3, area.width - text_width(row->value)));
    grid_text(grid, area.x + indent, area.y, area.width - indent, row->style, row->value);
  } else if (row->sort == ROW_WRAPPED) {
    grid_text(grid, area.x + WRAP_INDENT, area.y, area.width - WRAP_INDENT, row->style, row->name);
  } else {
    struct label line = label_format("line %u ", row->line);
    int used = 1 + grid_text(grid, area.x + 1, area.y, area.width - 1, row->style, row->name);
    if (row->line && !strstr(row->name, ", line ") &&
        used + 1 + text_width(line.text) <= area.width)
      grid_text_at_right(grid, area.x, area.y, area.width, ROLE_ASIDE, line.text);
  }
}

static void draw(struct scene *scene, struct rectangle area) {
  struct lens lens = scene->lens;
  struct rectangle inside = scene_box(scene, area, "Call stack");
  bool shows_all = scene_is_enlarged(scene);
  g_autoptr(GArray) rows = rows_at(lens, shows_all ? MOST_CAUSES : (guint)inside.height);
  bool has_dropped = !shows_all && fit(rows, (guint)inside.height);
  wrap_values(rows, inside.width, shows_all ? G_MAXUINT : (guint)inside.height);
  int count = (int)rows->len;
  int first = scene_scroll(scene, 0, count - inside.height);
  int shown = MIN(count - first, inside.height);
  int names = width_of_names(rows);
  scene->landmarks.stack_top = (struct point){inside.x, inside.y};
  scene->landmarks.stack_bottom = (struct point){inside.x, inside.y + inside.height - 1};
  for (int i = 0; i < shown; i++)
    draw_row(scene, &g_array_index(rows, struct row, first + i),
             rectangle_row(inside, inside.height - shown + i), names);

  const struct note *note =
      state_note(lens.loop, state_running_or_ending(lens), NOTE_LINES_USED_UP);
  if (note && note->moment <= lens.at)
    grid_note(scene->grid, area, area.height - 1, "line steps used up");
  else if (first + shown < count)
    grid_note(scene->grid, area, area.height - 1,
              label_format("%d more", count - first - shown).text);
  else if (has_dropped)
    grid_note(scene->grid, area, area.height - 1, "more variables");
}

const struct panel stack_panel = {
    measure, AT_MOMENT(LINE) | AT_MOMENT(SCHEDULE) | AT_MOMENT(OUTPUT) | AT_MOMENT(END), width,
    height, draw};
