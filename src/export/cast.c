/* An asciicast, version 2, of the viewer playing the run. Nothing in it depends on when or where it
 * is made. */
#include "export/export.h"
#include "export/json.h"
#include "model/causes.h"
#include "model/navigate.h"
#include "view/animation.h"
#include "words/label.h"
#include "words/narration.h"
#include "words/text.h"

#include <string.h>

#define CLEAR_SCREEN "\033[?25l\033[0m\033[2J"
#define RESTORE_SCREEN "\033[0m\033[?25h"

enum { LONGEST_HEADER = 64 << 10 };

struct cast {
  struct document *document;
  const struct export_options *options;
  struct view view;
  struct grid *screen;
  struct look look; /* the terminal's present one */
  double time_ms;
};

static void write_event(struct cast *cast, const char *code, const char *data) {
  double seconds = (double)(int64_t)cast->time_ms / 1000;
  json_write_line(cast->document->text, json_pack("[fss]", seconds, code, data));
}

static void set_look(GString *bytes, struct look look) {
  g_string_append_printf(bytes, "\033[0%s%s%s%s", look.emphasis & STYLE_BOLD ? ";1" : "",
                         look.emphasis & STYLE_DIM ? ";2" : "",
                         look.emphasis & STYLE_UNDERLINE ? ";4" : "",
                         look.emphasis & STYLE_REVERSE ? ";7" : "");
  if (look.colour != DEFAULT_COLOUR)
    g_string_append_printf(bytes, ";38;5;%d", look.colour);
  if (look.background != DEFAULT_COLOUR)
    g_string_append_printf(bytes, ";48;5;%d", look.background);
  g_string_append_c(bytes, 'm');
}

static struct look look_of(const struct cell *cell) {
  return style_look(cell->style, PALETTE_256);
}

static bool looks_agree(struct look a, struct look b) {
  return a.colour == b.colour && a.background == b.background && a.emphasis == b.emphasis;
}

static bool cells_agree(const struct cell *a, const struct cell *b) {
  return a->character == b->character && a->mark == b->mark &&
         (a->style == b->style || looks_agree(look_of(a), look_of(b)));
}

static void send_changes(struct cast *cast, const struct grid *grid, GString *bytes) {
  for (int y = 0; y < grid->height; y++) {
    int cursor = -1;
    for (int x = 0; x < grid->width; x++) {
      const struct cell *cell = grid_cell(grid, x, y);
      if (cell->character == 0 || cells_agree(cell, grid_cell(cast->screen, x, y)))
        continue;
      if (cursor < 0)
        g_string_append_printf(bytes, "\033[%d;%dH", y + 1, x + 1);
      else if (cursor != x)
        g_string_append_printf(bytes, "\033[%dG", x + 1);
      if (!looks_agree(look_of(cell), cast->look))
        set_look(bytes, cast->look = look_of(cell));
      grid_append_cell(bytes, cell);
      /* After a wide character the player's idea of the column is not relied on. */
      cursor = text_character_width(cell->character) == 1 ? x + 1 : grid->width;
    }
  }
}

/* The source panel shows one, and the stack quotes the call in each frame, and in those before. */
static void note_sources(struct cast *cast, struct lens lens) {
  const struct loop *loop = lens.loop;
  document_add_source(cast->document, cast->view.shown_source);
  for (int row = 0; lens.at != 0 && row < cast->options->height;
       row++, lens.at = causes_of_moment(lens))
    for (uint32_t each = lens_moment(lens)->frame; each; each = loop_frame(loop, each)->caller)
      document_add_source(cast->document, loop_site_of_frame(loop, each)->source);
}

static void show(struct cast *cast, struct lens lens) {
  struct grid *grid = view_draw(lens, &cast->view, cast->options->width, cast->options->height);
  note_sources(cast, lens);
  g_autoptr(GString) bytes = g_string_new(cast->time_ms == 0 ? CLEAR_SCREEN : NULL);
  send_changes(cast, grid, bytes);
  if (bytes->len > 0)
    write_event(cast, "o", bytes->str);
  g_free(cast->screen);
  cast->screen = grid;
}

static void animate(struct cast *cast, struct lens lens, uint32_t from) {
  cast->view.moved_from = from;
  double duration = animation_duration_ms(lens, from) / MAX(cast->options->speed, 1);
  for (int ms = 0; ms < duration; ms += ANIMATION_FRAME_MS) {
    cast->view.remaining = 1 - ms / duration;
    show(cast, lens);
    cast->time_ms += ANIMATION_FRAME_MS;
  }
  cast->view.remaining = 0;
  show(cast, lens);
}

static void mark_step(struct cast *cast, struct lens lens) {
  if (lens_moment(lens)->kind != MOMENT_END)
    return;
  g_autofree char *name = g_strdup_printf(
      "%u %s", state_steps_begun(lens), label_of_step(lens.loop, lens_moment(lens)->subject).text);
  g_autofree char *printable = text_printable(name, -1);
  write_event(cast, "m", printable);
}

static void write_header(struct cast *cast, const struct loop *loop) {
  g_autofree char *title = text_printable(narration_title(loop, "loopscope"), -1);
  json_write_line(cast->document->text,
                  json_pack("{si si si ss s{ss}}", "version", 2, "width", cast->options->width,
                            "height", cast->options->height, "title", title, "env", "TERM",
                            "xterm-256color"));
}

static uint32_t end_of_step(struct lens lens, uint32_t number) {
  return loop_occurrence(lens.loop, state_step_id(state_steps(lens), number - 1))->ended;
}

bool cast_recognizes(const char *bytes, size_t length) {
  json_t *header = json_loadb(bytes, MIN(length, LONGEST_HEADER), JSON_DISABLE_EOF_CHECK, NULL);
  int version = 0;
  int side;
  bool has_fields = header && json_unpack(header, "{si si si}", "version", &version, "width", &side,
                                          "height", &side) == 0;
  json_decref(header);
  /* Any JSON file may have those, but in a cast a line of events follows. */
  const char *end = memchr(bytes, '\n', length - 1);
  return has_fields && version == 2 && end && end[1] == '[';
}

void cast_write(struct document *document, const struct loop *loop,
                const struct export_options *options) {
  struct cast cast = {.document = document,
                      .options = options,
                      .view = {.key_bar = options->key_bar},
                      .look = style_look(ROLE_PLAIN, PALETTE_256),
                      .screen = grid_new(options->width, options->height)};
  struct lens lens = {.loop = loop, .internals = options->internals, .level = options->level};
  uint32_t first = lens.at = end_of_step(lens, options->first_step - 1);
  uint32_t last = end_of_step(lens, options->last_step);
  last = last ? last : loop_last_moment(loop);

  document_add_callbacks_sources(document, loop, options->internals);
  document_add_promises_sources(document, loop);
  write_header(&cast, loop);
  show(&cast, lens);
  cast.time_ms += narration_reading_ms(lens) / options->speed + 1;
  while (lens.at < last) {
    uint32_t from = lens.at;
    uint32_t next = navigate_forward(lens, STRIDE_PLAY);
    lens.at = next ? MIN(next, last) : last;
    animate(&cast, lens, from);
    mark_step(&cast, lens);
    cast.time_ms += narration_reading_ms(lens) / options->speed;
    if (options->progress)
      options->progress((double)(lens.at - first) / (last - first));
  }
  g_autofree char *ending = g_strdup_printf("\033[%d;1H" RESTORE_SCREEN, options->height);
  write_event(&cast, "o", ending);
  g_free(cast.screen);
}
