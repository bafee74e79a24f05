/* The source, with a bar on the present line, that line's values, and the callbacks that each line
 * has scheduled. */
#include "base/sorted.h"
#include "model/scope.h"
#include "source/expressions.h"
#include "view/chips.h"
#include "view/code.h"
#include "words/loop_story.h"
#include "words/text.h"

enum {
  MOST_MARKED = 24,
  MOST_MEASURED = 120,
  WIDEST_WANTED = 110,
  ROOM_FOR_VALUES = 12,
  MOST_ROWS_A_LINE = 4
};

struct page {
  const struct source *source;
  const GArray *lines; /* that are shown */
  struct rectangle inside;
  int gutter, most_rows;
  struct listing ready, waiting;
};

/* Where to look when the moment has no position of its own. */
static uint32_t site_to_follow(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  uint32_t site = label_site_of_moment(lens);
  bool is_about_callback = moment->kind == MOMENT_SCHEDULE || moment->kind == MOMENT_READY ||
                           moment->kind == MOMENT_DROP;
  if (!site && is_about_callback)
    site = loop_origin_of(lens.loop, moment->subject)->site;
  const struct occurrence *latest = loop_occurrence(lens.loop, state_present_step(lens));
  if (!site && latest->begun)
    site = label_site_of_moment(
        lens_at(lens, latest->ended && latest->ended <= lens.at ? latest->ended : latest->begun));
  return site;
}

static const struct source *source_of(struct lens lens) {
  const struct source *followed = loop_site(lens.loop, site_to_follow(lens))->source;
  return followed ? followed : lens.loop->opening_source;
}

static int gutter_for(const GArray *lines) {
  return g_snprintf(NULL, 0, "%2u", lines->len) + 3;
}

static void measure(struct lens lens, struct needs *needs) {
  const struct source *source = source_of(lens);
  const GArray *lines = source ? lesson_of(source)->shown_lines : NULL;
  if (!lines || (source == lens.loop->opening_source && lens.at != loop_last_moment(lens.loop)))
    return;
  for (guint i = 0; i < MIN(lines->len, MOST_MEASURED); i++)
    scene_need(&needs->panels[PANEL_SOURCE],
               gutter_for(lines) +
                   code_width(source, g_array_index(lines, uint32_t, i), WIDEST_WANTED),
               (int)lines->len);
}

static struct extent width(const struct sizing *sizing) {
  int content = sizing->needs->panels[PANEL_SOURCE].width + 3;
  /* Beside the classic picture, wrapped code costs more than a narrow stack does. */
  bool is_squeezed = sizing->lens.level != LEVEL_PHASES && !sizing->is_compact;
  int least = is_squeezed ? MIN(MIN(content, 38), sizing->screen_width - 42) : 0;
  return share_extent(MAX(least, 24), MIN(content, 64), MAX(content + ROOM_FOR_VALUES, 40));
}

static struct extent height(const struct sizing *sizing) {
  const struct source *source = sizing->lens.loop->main_source;
  const GArray *lines = source ? lesson_of(source)->shown_lines : NULL;
  int rows = MIN(sizing->needs->panels[PANEL_SOURCE].height, MOST_MEASURED);
  for (guint i = 0; lines && i < MIN(lines->len, MOST_MEASURED); i++)
    rows += code_rows(source, g_array_index(lines, uint32_t, i),
                      sizing->width - 2 - gutter_for(lines), G_MAXINT8) -
            1;
  return share_extent(4, 2 + MIN(rows, 14), 2 + rows);
}

static uint32_t first_from_line(struct lens lens, const struct listing *listing, bool is_ready,
                                const struct source *source, uint32_t line) {
  for (uint32_t i = 0; i < listing->ids->len; i++) {
    uint32_t id = listing_id(listing, i);
    bool is_stand_in = !is_ready && loop_occurrence(lens.loop, id)->is_stand_in;
    const struct site *site = loop_site(lens.loop, is_stand_in ? loop_origin_of(lens.loop, id)->site
                                                               : label_site(lens.loop, id));
    if (site->source == source && (is_stand_in ? site->line : label_line(lens.loop, id)) == line)
      return id;
  }
  return 0;
}

/* Those of the top frame's that the line names, as many as fit. */
static void draw_values(struct scene *scene, const struct site *site, struct rectangle room) {
  const struct loop *loop = scene->lens.loop;
  g_autoptr(GString) text = g_string_new(NULL);
  uint32_t scope = scope_of_top(scene->lens);
  for (const struct binding *each = scope_first(loop, scope); each; each = scope_next(loop, each)) {
    const char *name = loop_variable(loop, each->variable)->name;
    const char *value = scope_value(scene->lens, each->variable);
    if (!value || each->bound_as == BOUND_UNUSED || text_is_code(value))
      continue;
    struct label item = label_format("%s%s %s", text->len ? " · " : "", name, value);
    if (text_width(text->str) + text_width(item.text) <= room.width &&
        expressions_line_mentions(site->source, site->line, name))
      g_string_append(text, item.text);
  }
  grid_text_at_right(scene->grid, room.x, room.y, room.width, ROLE_BAR_ASIDE, text->str);
}

static gunichar mark_of_position(struct lens lens) {
  const struct note *error = loop_note(lens.loop, lens.loop->last_error);
  if (error->site == label_site_of_moment(lens) && lens.at >= error->moment)
    return U'✗';
  return state_frame_is_past(lens) ? U'▷' : U'▶';
}

static void draw_line(struct scene *scene, const struct page *page, guint index,
                      struct rectangle area) {
  struct lens lens = scene->lens;
  uint32_t line = g_array_index(page->lines, uint32_t, index);
  const struct site *site = loop_site(lens.loop, label_site_of_moment(lens));
  gunichar mark = site->source == page->source && site->line == line ? mark_of_position(lens) : ' ';
  struct code_line code = {page->source, line, mark != ' ' && mark != U'▷', CODE_NO_POSITION};
  struct rectangle text = {area.x + page->gutter, area.y, area.width - page->gutter, area.height};
  if (code.is_present) {
    code.position = site_offset(site);
    grid_fill(scene->grid, area, ROLE_BAR, ' ');
  }
  uint32_t ready = first_from_line(lens, &page->ready, true, page->source, line);
  uint32_t id = ready ? ready : first_from_line(lens, &page->waiting, false, page->source, line);
  unsigned style = code.is_present ? ROLE_BAR : id ? chips_role(lens, id) | STYLE_BOLD : ROLE_ASIDE;
  grid_put(scene->grid, area.x, area.y, code.is_present ? ROLE_BAR | STYLE_BOLD : STYLE_BOLD, mark);
  grid_put(scene->grid, area.x + 1, area.y, style, !id ? ' ' : ready ? U'•' : U'◦');
  grid_text_at_right(scene->grid, area.x + 2, area.y, page->gutter - 3, style,
                     label_format("%u", index + 1).text);
  gunichar change = revision_mark(scene->view->revision, page->source, line);
  if (change != ' ')
    grid_put(scene->grid, text.x - 1, area.y, STYLE_SOLID, change);
  int used = code_draw(scene->grid, &code, text);
  if (mark != ' ')
    scene->landmarks.position = (struct point){text.x + MIN(used, text.width / 2), area.y};
  if (code.is_present && lens_moment(lens)->frame)
    draw_values(
        scene, site,
        (struct rectangle){text.x + used + 2, area.y + area.height - 1, text.width - used - 3, 1});
}

static int rows_of(const struct page *page, int index) {
  return code_rows(page->source, g_array_index(page->lines, uint32_t, index),
                   page->inside.width - page->gutter, page->most_rows);
}

/* The first line from which the panel reaches to the end of this one. */
static int first_to_reach(const struct page *page, int index) {
  int used = rows_of(page, index);
  while (index > 0 && (used += rows_of(page, index - 1)) <= page->inside.height)
    index--;
  return index;
}

/* It moves in jumps, so that the eye can rest; and by the position alone, so that going back gives
 * the same screen. */
static int first_line(struct scene *scene, const struct page *page) {
  uint32_t followed = loop_site(scene->lens.loop, site_to_follow(scene->lens))->line;
  int index = MAX((int)count_up_to(page->lines, 0, followed) - 1, 0);
  int height = page->inside.height;
  int jump = MAX(height / 2, 1);
  int natural = index < height - 1 ? 0 : index / jump * jump - (height - jump) / 2;
  return scene_scroll(scene, MAX(natural, first_to_reach(page, index)),
                      first_to_reach(page, (int)page->lines->len - 1));
}

static void draw(struct scene *scene, struct rectangle area) {
  struct page page = {.source = source_of(scene->lens)};
  page.inside = scene_box(scene, area, page.source ? page.source->name : "Source");
  if (page.source && page.source->generated)
    grid_note(scene->grid, area, 0, loop_story_generated(page.source));
  scene->view->shown_source = page.source;
  page.lines = page.source ? lesson_of(page.source)->shown_lines : NULL;
  if (!page.lines || page.lines->len == 0 || page.inside.height == 0)
    return;
  page.gutter = gutter_for(page.lines);
  page.most_rows = MIN(MAX(page.inside.height / 2, MOST_ROWS_A_LINE), page.inside.height);
  if (page.lines->len <= 2)
    page.most_rows = MAX(page.inside.height - (int)page.lines->len + 1, 1);
  page.ready = queues_ready(scene->lens, QUEUES_ALL, MOST_MARKED);
  page.waiting = queues_waiting(scene->lens, QUEUES_ALL, MOST_MARKED);
  guint index = (guint)first_line(scene, &page);
  for (int y = 0, rows; y < page.inside.height && index < page.lines->len; y += rows, index++) {
    rows = MIN(rows_of(&page, (int)index), page.inside.height - y);
    draw_line(scene, &page, index,
              (struct rectangle){page.inside.x, page.inside.y + y, page.inside.width, rows});
  }
  listing_clear(&page.ready);
  listing_clear(&page.waiting);
  grid_note_lines_below(scene->grid, area, (int)(page.lines->len - index));
}

const struct panel source_panel = {measure, AT_MOMENT(BEGIN), width, height, draw};
