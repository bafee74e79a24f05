/* The latest promises, each under the one that it waits on. */
#include "model/promises.h"
#include "view/scene.h"
#include "words/promise_names.h"
#include "words/text.h"

enum { MOST_PROMISES = 64, MOST_WAITERS = 64, INDENT = 2, DEEPEST_INDENT = 5, WIDEST_WANTED = 64 };

struct row {
  uint32_t promise;
  int depth;
};

struct forest {
  struct lens lens;
  uint32_t first, count;
  struct {
    uint32_t parent, since; /* a promise, and the moment from which this one has waited on it */
    bool is_shown, is_listed;
  } promises[MOST_PROMISES];
  struct row rows[MOST_PROMISES];
  int row_count;
};

static void adopt_waiters(struct forest *forest, uint32_t promise) {
  const struct loop *loop = forest->lens.loop;
  uint32_t each = loop_promise(loop, promise)->first_waiter;
  for (int i = 0; each && i < MOST_WAITERS; i++, each = loop_reaction(loop, each)->next_waiter) {
    const struct reaction *waiter = loop_reaction(loop, each);
    uint32_t since = loop_occurrence(loop, waiter->id)->scheduled;
    uint32_t index = waiter->promise - forest->first;
    if (since <= forest->lens.at && index < forest->count &&
        since > forest->promises[index].since) {
      forest->promises[index].parent = promise;
      forest->promises[index].since = since;
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): each of MOST_PROMISES is listed once
static void list_tree(struct forest *forest, uint32_t index, int depth) {
  if (!forest->promises[index].is_shown || forest->promises[index].is_listed)
    return;
  forest->promises[index].is_listed = true;
  forest->rows[forest->row_count++] = (struct row){forest->first + index, depth};
  for (uint32_t i = 0; i < forest->count; i++)
    if (forest->promises[i].parent == forest->first + index)
      list_tree(forest, i, MIN(depth + 1, DEEPEST_INDENT));
}

static void grow(struct forest *forest, struct lens lens) {
  uint32_t made = promises_made(lens);
  *forest = (struct forest){.lens = lens, .count = MIN(made, MOST_PROMISES)};
  forest->first = made - forest->count + 1;
  for (uint32_t i = 0; i < forest->count; i++)
    if ((forest->promises[i].is_shown = promises_is_shown(lens.loop, forest->first + i)))
      adopt_waiters(forest, forest->first + i);
  /* The second round takes those that wait on one another. */
  for (int round = 0; round < 2; round++)
    for (uint32_t i = 0; i < forest->count; i++)
      if (round || !forest->promises[i].parent)
        list_tree(forest, i, 0);
}

static struct label outcome_of(struct lens lens, uint32_t number) {
  const struct promise *promise = loop_promise(lens.loop, number);
  enum promise_state state = promises_state(lens, number);
  if (state == PROMISE_PENDING && promise->element_count && !promise->lacks_elements &&
      promise->element_count <= STATE_LONGEST_WALK)
    return label_format("%u of %u", promises_arrivals(lens, number), promise->element_count);
  return label_format("%s", state != PROMISE_PENDING && promise->value
                                ? loop_value(lens.loop, promise->value)
                                : promise_state_name(state));
}

static int end_of_name(const struct loop *loop, struct row row) {
  return 3 + row.depth * INDENT + text_width(promise_label(loop, row.promise).text);
}

static int width_of_names(const struct forest *forest) {
  int widest = 0;
  for (int i = 0; i < forest->row_count; i++)
    widest = MAX(widest, end_of_name(forest->lens.loop, forest->rows[i]));
  return widest;
}

static void measure(struct lens lens, struct needs *needs) {
  struct forest forest;
  grow(&forest, lens);
  int names = width_of_names(&forest);
  for (int i = 0; i < forest.row_count; i++) {
    int width =
        names + 2 +
        MAX(text_width(outcome_of(lens, forest.rows[i].promise).text), (int)strlen("pending")) + 1;
    scene_need(&needs->panels[PANEL_PROMISES], MIN(width, WIDEST_WANTED), forest.row_count);
  }
}

static struct extent width(const struct sizing *sizing) {
  struct size size = sizing->needs->panels[PANEL_PROMISES];
  return size.height ? share_extent(30, 46, size.width + 2) : (struct extent){0};
}

static struct extent height(const struct sizing *sizing) {
  int rows = sizing->needs->panels[PANEL_PROMISES].height;
  return share_extent(3, 2 + MIN(rows, 8), 2 + MIN(rows, 24));
}

static void draw_row(struct scene *scene, struct row row, struct rectangle area, int names) {
  static const gunichar marks[] = {
      [PROMISE_PENDING] = U'○', [PROMISE_FULFILLED] = U'✓', [PROMISE_REJECTED] = U'✗'};
  struct lens lens = scene->lens;
  const struct promise *promise = loop_promise(lens.loop, row.promise);
  enum promise_state state = promises_state(lens, row.promise);
  uint32_t latest =
      state == PROMISE_PENDING || promise->settled_unseen ? promise->made : promise->settled;
  const struct occurrence *step = loop_occurrence(lens.loop, state_running_or_ending(lens));
  bool is_fresh = state != PROMISE_PENDING && step->begun && latest >= step->begun;
  int x = area.x + 1 + row.depth * INDENT;
  if (row.depth > 0)
    grid_text(scene->grid, x - INDENT, area.y, INDENT, ROLE_BORDER, "╰─");
  grid_put(scene->grid, x, area.y,
           (state == PROMISE_REJECTED ? ROLE_ERROR : ROLE_PROMISE) | STYLE_BOLD, marks[state]);
  struct label outcome = outcome_of(lens, row.promise);
  int own = end_of_name(lens.loop, row);
  int column =
      MAX(MIN(names + 2, area.width - text_width(outcome.text)), MIN(own + 1, area.width - 4));
  grid_text(scene->grid, x + 2, area.y, area.x + column - 1 - x - 2, ROLE_PLAIN,
            promise_label(lens.loop, row.promise).text);
  grid_text(scene->grid, area.x + column, area.y, area.width - column,
            is_fresh                   ? ROLE_CHANGED
            : state == PROMISE_PENDING ? ROLE_ASIDE
                                       : ROLE_PLAIN,
            outcome.text);
  scene_link(scene, area, latest);
}

static void draw(struct scene *scene, struct rectangle area) {
  struct rectangle inside = scene_box(scene, area, "Promises");
  struct forest forest;
  grow(&forest, scene->lens);
  /* From the first that is pending, or a little before. */
  int pending = 0;
  while (pending < forest.row_count &&
         promises_state(scene->lens, forest.rows[pending].promise) != PROMISE_PENDING)
    pending++;
  int first = scene_scroll(scene, pending - inside.height / 3, forest.row_count - inside.height);
  int names = width_of_names(&forest);
  for (int y = 0; y < inside.height && first + y < forest.row_count; y++)
    draw_row(scene, forest.rows[first + y], rectangle_row(inside, y), names);
  if (forest.row_count == 0 && inside.height > 0)
    grid_text(scene->grid, inside.x + 1, inside.y, inside.width - 1, ROLE_ASIDE, "none yet");
  if (first > 0 || forest.first > 1)
    grid_note(scene->grid, area, 0, "more above");
  if (first + inside.height < forest.row_count)
    grid_note(scene->grid, area, area.height - 1,
              label_format("%d more", forest.row_count - first - inside.height).text);
}

const struct panel promise_panel = {measure, 0, width, height, draw};
