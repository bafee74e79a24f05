/* The source, coloured, with the present position and the callbacks that each line has scheduled.
 */
#include "base/sorted.h"
#include "model/queues.h"
#include "source/lesson.h"
#include "source/lexer.h"
#include "view/scene.h"
#include "words/label.h"
#include "words/text.h"

enum { TAB_WIDTH = 4, MOST_MARKED = 24, CONTEXT_BEFORE_POSITION = 12 };

struct listing_pair {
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

static unsigned style_at(const struct source *source, uint32_t offset, uint32_t position) {
  static const unsigned styles[] = {[TOKEN_KEYWORD] = ROLE_KEYWORD,
                                    [TOKEN_LITERAL] = ROLE_LITERAL,
                                    [TOKEN_COMMENT] = ROLE_COMMENT};
  const struct tokens *tokens = lexer_tokens(source);
  const GArray *lists[] = {tokens->code, tokens->comments};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
    guint index = (guint)tokens_find(lists[i], offset);
    const struct token *token =
        index < lists[i]->len ? &g_array_index(lists[i], struct token, index) : NULL;
    if (token && token->offset <= offset)
      return styles[token->kind] | (position - token->offset < token->length ? STYLE_REVERSE : 0);
  }
  return ROLE_PLAIN;
}

/* Returns the columns used. `position` is an offset, and UINT32_MAX if it is not on this line. */
static int draw_code(struct scene *scene, struct rectangle row, const struct source *source,
                     uint32_t line, uint32_t position) {
  uint32_t length;
  const char *at = source_line(source, line, &length);
  const char *end = at + length;
  int used = 0;
  if (position != UINT32_MAX &&
      g_utf8_pointer_to_offset(at, source->text + position) > row.width - 8) {
    at = g_utf8_offset_to_pointer(source->text + position,
                                  -MIN(CONTEXT_BEFORE_POSITION, MAX(row.width - 8, 0)));
    used = grid_put(scene->grid, row.x, row.y, ROLE_ASIDE, U'…');
  }
  for (; at < end; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    int width = character == '\t' ? TAB_WIDTH - used % TAB_WIDTH
                                  : text_character_width(text_visible_character(character));
    if (used + width > row.width - (g_utf8_next_char(at) < end)) {
      grid_put(scene->grid, row.x + MIN(used, row.width - 1), row.y, ROLE_ASIDE, U'…');
      return row.width;
    }
    unsigned style = style_at(source, (uint32_t)(at - source->text), position);
    if (character != '\t')
      grid_put(scene->grid, row.x + used, row.y, style | (position != UINT32_MAX ? STYLE_BOLD : 0),
               character);
    used += width;
  }
  return used;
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

static void draw_line(struct scene *scene, struct rectangle row,
                      const struct listing_pair *scheduled, uint32_t line) {
  struct lens lens = scene->lens;
  const struct source *source = scene->landmarks.source;
  const struct site *site = loop_site(lens.loop, label_site_of_moment(lens));
  bool is_current = site->source == source && site->line == line;
  bool has_failed =
      loop_note(lens.loop, lens.loop->last_error)->site == label_site_of_moment(lens) &&
      lens.at >= loop_note(lens.loop, lens.loop->last_error)->moment;
  uint32_t ready = first_from_line(lens, &scheduled->ready, true, source, line);
  uint32_t id = ready ? ready : first_from_line(lens, &scheduled->waiting, false, source, line);
  unsigned role = style_of_queue(kind_queue(loop_kind(lens.loop, id)));

  bool has_returned = lens_moment(lens)->kind == MOMENT_END;
  if (is_current)
    grid_put(scene->grid, row.x, row.y, STYLE_BOLD, has_failed ? U'✗' : has_returned ? U'▷' : U'▶');
  if (id)
    grid_put(scene->grid, row.x + 1, row.y, role | STYLE_BOLD, ready ? U'•' : U'◦');
  char number[16];
  int digits = g_snprintf(number, sizeof number, "%2u", source_line_count(source));
  g_snprintf(number, sizeof number, "%*u", digits, line);
  grid_text(scene->grid, row.x + 2, row.y, row.width - 2,
            id           ? role | STYLE_BOLD
            : is_current ? STYLE_BOLD
                         : ROLE_ASIDE,
            number);

  row.x += digits + 3;
  row.width -= digits + 3;
  bool marks_column = is_current && (!has_returned || has_failed);
  int used = draw_code(scene, row, source, line,
                       marks_column ? source_offset(source, line, site->column) : UINT32_MAX);
  struct label label = id ? label_at(lens, id) : (struct label){""};
  int width = text_width(label.text);
  if (id && used + 2 + width <= row.width)
    grid_text(scene->grid, row.x + row.width - width, row.y, width, role, label.text);
}

static const struct source *source_of(struct lens lens, const struct site *followed) {
  return followed->source ? followed->source : lens.loop->main_source;
}

static char *title_of(const struct scene *scene) {
  struct lens lens = scene->lens;
  const struct source *source = source_of(lens, loop_site(lens.loop, site_to_follow(lens)));
  return g_strdup(source ? source->name : "Source");
}

static void draw(struct scene *scene, struct rectangle area, struct rectangle inside) {
  struct lens lens = scene->lens;
  const struct site *followed = loop_site(lens.loop, site_to_follow(lens));
  const struct source *source = source_of(lens, followed);
  if (!source || inside.height == 0)
    return;
  const GArray *lines = lesson_of(source)->shown_lines;

  /* It moves in jumps, so that the eye can rest; and by the position alone, so that going back
   * gives the same screen. */
  int row = MAX((int)count_up_to(lines, 0, followed->line) - 1, 0);
  int jump = MAX(inside.height / 2, 1);
  int natural = row < inside.height - 1 ? 0 : row / jump * jump - (inside.height - jump) / 2;
  int first = scene_scroll(scene, natural, (int)lines->len - inside.height);
  scene->landmarks.source = scene->view->shown_source = source;
  scene->landmarks.source_area = inside;
  scene->landmarks.first_source_row = (uint32_t)first;

  struct listing_pair scheduled = {queues_ready(lens, QUEUES_ALL, MOST_MARKED),
                                   queues_waiting(lens, QUEUES_ALL, MOST_MARKED)};
  for (int y = 0; y < inside.height && first + y < (int)lines->len; y++)
    draw_line(scene, (struct rectangle){inside.x, inside.y + y, inside.width, 1}, &scheduled,
              g_array_index(lines, uint32_t, first + y));
  listing_clear(&scheduled.ready);
  listing_clear(&scheduled.waiting);

  int below = (int)lines->len - first - inside.height;
  g_autofree char *more = g_strdup_printf(" %d more line%s ", below, below == 1 ? "" : "s");
  if (below > 0)
    grid_text(scene->grid, area.x + area.width - 2 - text_width(more), area.y + area.height - 1,
              text_width(more), ROLE_ASIDE, more);
}

const struct panel source_panel = {.title = title_of, .draw = draw};
