/* An asciicast, version 2, of the viewer playing the run. Nothing in it depends on when or where it
 * is made. */
#include "export/film.h"
#include "export/json.h"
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

static void send_changes(struct cast *cast, const struct grid *before, const struct grid *grid,
                         GString *bytes) {
  for (int y = 0; y < grid->height; y++) {
    int cursor = -1;
    for (int x = 0; x < grid->width; x++) {
      const struct cell *cell = grid_cell(grid, x, y);
      if (!film_cell_has_changed(before, grid, x, y))
        continue;
      if (cursor < 0)
        g_string_append_printf(bytes, "\033[%d;%dH", y + 1, x + 1);
      else if (cursor != x)
        g_string_append_printf(bytes, "\033[%dG", x + 1);
      if (!film_looks_agree(film_look(cell), cast->look))
        set_look(bytes, cast->look = film_look(cell));
      grid_append_cell(bytes, cell);
      /* After a wide character the player's idea of the column is not relied on. */
      cursor = text_character_width(cell->character) == 1 ? x + 1 : grid->width;
    }
  }
}

static void on_frame(void *data, const struct grid *before, const struct grid *grid,
                     bool is_moving) {
  struct cast *cast = data;
  g_autoptr(GString) bytes = g_string_new(cast->time_ms == 0 ? CLEAR_SCREEN : NULL);
  send_changes(cast, before, grid, bytes);
  if (bytes->len > 0)
    write_event(cast, "o", bytes->str);
  cast->time_ms += is_moving ? ANIMATION_FRAME_MS : 0;
}

static void mark_step(struct cast *cast, struct lens lens) {
  if (lens_moment(lens)->kind != MOMENT_END)
    return;
  g_autofree char *name = g_strdup_printf(
      "%u %s", state_steps_begun(lens), label_of_step(lens.loop, lens_moment(lens)->subject).text);
  g_autofree char *printable = text_printable(name, -1);
  write_event(cast, "m", printable);
}

static bool on_beat(void *data, struct lens lens) {
  struct cast *cast = data;
  if (cast->time_ms == 0)
    cast->time_ms++;
  else
    mark_step(cast, lens);
  cast->time_ms += narration_reading_ms(lens) / cast->options->speed;
  return true;
}

static void write_header(struct cast *cast, const struct loop *loop) {
  g_autofree char *title = text_printable(narration_title(loop, "loopscope"), -1);
  json_write_line(cast->document->text,
                  json_pack("{si si si ss s{ss}}", "version", 2, "width", cast->options->width,
                            "height", cast->options->height, "title", title, "env", "TERM",
                            "xterm-256color"));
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
  struct cast cast = {document, options, .look = style_look(ROLE_PLAIN, PALETTE_256)};
  write_header(&cast, loop);
  film_play(&(struct film){STRIDE_PLAY, false, on_frame, on_beat, &cast}, document, loop, options);
  g_autofree char *ending = g_strdup_printf("\033[%d;1H" RESTORE_SCREEN, options->height);
  write_event(&cast, "o", ending);
}
