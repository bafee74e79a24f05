/* One HTML file that holds the viewer's grids, and a player that only knows how to show them.
 *
 * A frame is what has changed since the one before: a flat list of row, column, look and text. The
 * text has a character for each cell, or else is one cell's, as `[text, columns]`. */
#include "export/film.h"
#include "export/json.h"
#include "words/narration.h"
#include "words/text.h"

#include <string.h>

#define GENERATOR "<meta name=\"generator\" content=\"loopscope\">"
#define GAP "@@" /* in the template, for the title, the film and the player */

enum {
  LARGEST_WITH_MOTION = 280000, /* bytes; a longer film is only stills */
  MOST_UNFOLDED_BEATS = 5000,
  LONGEST_SAYING = 600,
  LONGEST_HEAD = 1024
};

struct page {
  GString *out;
  GArray *looks;
  json_t *frames; /* of the beat that is being moved to */
  const char *caption;
  bool is_still;
};

/* Inside a script element, only `<` can end it or start a comment. */
static void write_json(GString *out, json_t *value) {
  g_autoptr(GString) text = g_string_new(NULL);
  json_write_line(text, value);
  g_string_replace(text, "<", "\\u003c", 0);
  g_string_append_len(out, text->str, (gssize)text->len);
}

static json_t *number_of_look(struct page *page, struct look look) {
  guint number = 0;
  while (number < page->looks->len &&
         !film_looks_agree(look, g_array_index(page->looks, struct look, number)))
    number++;
  if (number == page->looks->len)
    g_array_append_val(page->looks, look);
  return json_integer(number);
}

static bool is_simple(const struct cell *cell) {
  return cell->character && !cell->mark && text_character_width(cell->character) == 1;
}

/* Returns the column after it. */
static int add_change(struct page *page, json_t *frame, const struct grid *before,
                      const struct grid *grid, int x, int y) {
  const struct cell *first = grid_cell(grid, x, y);
  g_autoptr(GString) text = g_string_new(NULL);
  grid_append_cell(text, first);
  int end = x + 1;
  for (int next = end; is_simple(first) && next < grid->width && is_simple(first + (next - x)) &&
                       first[next - x].style == first->style;
       next++)
    for (; end <= next && film_cell_has_changed(before, grid, next, y); end++)
      grid_append_cell(text, first + (end - x));
  json_array_append_new(frame, json_integer(y));
  json_array_append_new(frame, json_integer(x));
  json_array_append_new(frame, number_of_look(page, film_look(first)));
  json_array_append_new(frame,
                        is_simple(first)
                            ? json_string_nocheck(text->str)
                            : json_pack("[si]", text->str, text_character_width(first->character)));
  return end;
}

static void on_frame(void *data, const struct grid *before, const struct grid *grid,
                     bool is_moving) {
  (void)is_moving;
  struct page *page = data;
  json_t *frame = json_array();
  for (int y = 0; y < grid->height; y++)
    for (int x = 0; x < grid->width;)
      x = film_cell_has_changed(before, grid, x, y) ? add_change(page, frame, before, grid, x, y)
                                                    : x + 1;
  json_array_append_new(page->frames, frame);
}

static bool on_beat(void *data, struct lens lens) {
  struct page *page = data;
  g_autofree char *line = beats_line(lens, &page->caption);
  g_autofree char *saying = text_cut(line, LONGEST_SAYING);
  write_json(page->out,
             json_pack("{ss si sb so}", "says", saying, "ms", narration_reading_ms(lens),
                       "endsStep", lens_moment(lens)->kind == MOMENT_END, "frames", page->frames));
  page->frames = json_array();
  return page->is_still || page->out->len <= LARGEST_WITH_MOTION;
}

/* The palette's cube and greys, which are all that the styles use. */
static void append_colour(GString *css, const char *property, short colour, const char *otherwise) {
  static const unsigned levels[] = {0, 95, 135, 175, 215, 255};
  g_string_append_printf(css, "%s:", property);
  if (colour == DEFAULT_COLOUR)
    g_string_append_printf(css, "%s;", otherwise);
  else if (colour >= 232)
    g_string_append_printf(css, "#%06x;", 0x010101U * (unsigned)(8 + 10 * (colour - 232)));
  else
    g_string_append_printf(css, "#%02x%02x%02x;", levels[(colour - 16) / 36],
                           levels[(colour - 16) / 6 % 6], levels[(colour - 16) % 6]);
}

static json_t *css_of(struct look look) {
  g_autoptr(GString) css = g_string_new(NULL);
  bool is_reversed = look.emphasis & STYLE_REVERSE;
  append_colour(css, is_reversed ? "background" : "color", look.colour, "var(--ink)");
  append_colour(css, is_reversed ? "color" : "background", look.background,
                is_reversed ? "var(--paper)" : "none");
  g_string_append_printf(css, "%s%s%s", look.emphasis & STYLE_BOLD ? "font-weight:bold;" : "",
                         look.emphasis & STYLE_DIM ? "opacity:.6;" : "",
                         look.emphasis & STYLE_UNDERLINE ? "text-decoration:underline;" : "");
  return json_string_nocheck(css->str);
}

/* A line for each beat, and then one for the whole. False if it is too large with its motion. */
static bool write_film(struct document *document, const struct loop *loop,
                       const struct export_options *options, bool is_still) {
  g_autoptr(GArray) looks = g_array_new(false, false, sizeof(struct look));
  struct page page = {document->text, looks, json_array(), .is_still = is_still};
  json_decref(number_of_look(&page, style_look(ROLE_PLAIN, PALETTE_256)));
  enum stride stride =
      film_is_longer_than(loop, options, MOST_UNFOLDED_BEATS) ? STRIDE_PLAY : STRIDE_BEAT;
  bool is_whole = film_play(&(struct film){stride, is_still, on_frame, on_beat, &page}, document,
                            loop, options);
  json_t *styles = page.frames;
  for (guint i = 0; i < looks->len; i++)
    json_array_append_new(styles, css_of(g_array_index(looks, struct look, i)));
  write_json(page.out,
             json_pack("{si si si sf so}", "width", options->width, "height", options->height,
                       "frameMs", ANIMATION_FRAME_MS, "speed", options->speed, "looks", styles));
  return is_whole;
}

bool page_recognizes(const char *bytes, size_t length) {
  return memmem(bytes, MIN(length, LONGEST_HEAD), GENERATOR, strlen(GENERATOR));
}

void page_write(struct document *page, const struct loop *loop,
                const struct export_options *options) {
  g_auto(GStrv) parts = g_strsplit(options->page_template, GAP, -1);
  g_assert(g_strv_length(parts) == 4);
  g_autofree char *title = text_on_one_line(narration_title(loop, "loopscope"));
  g_autofree char *escaped = g_markup_escape_text(title, -1);
  g_string_append_printf(page->text, "%s%s%s", parts[0], escaped, parts[1]);
  gsize start = page->text->len;
  if (!write_film(page, loop, options, false)) {
    g_string_truncate(page->text, start);
    write_film(page, loop, options, true);
  }
  g_string_append_printf(page->text, "%s%s%s", parts[2], options->page_player, parts[3]);
}
