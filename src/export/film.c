#include "export/film.h"

#include "model/causes.h"
#include "view/animation.h"

struct projector {
  const struct film *film;
  struct document *document;
  const struct export_options *options;
  struct view view;
  struct grid *screen;
};

struct look film_look(const struct cell *cell) {
  return style_look(cell->style, PALETTE_256);
}

bool film_looks_agree(struct look a, struct look b) {
  return a.colour == b.colour && a.background == b.background && a.emphasis == b.emphasis;
}

bool film_cell_has_changed(const struct grid *before, const struct grid *grid, int x, int y) {
  const struct cell *old = grid_cell(before, x, y);
  const struct cell *cell = grid_cell(grid, x, y);
  return cell->character != 0 &&
         (old->character != cell->character || old->mark != cell->mark ||
          (old->style != cell->style && !film_looks_agree(film_look(old), film_look(cell))));
}

/* The source panel shows one, and the stack quotes the call in each frame, and in those before. */
static void note_sources(struct projector *projector, struct lens lens) {
  const struct loop *loop = lens.loop;
  document_add_source(projector->document, projector->view.shown_source);
  for (int row = 0; lens.at != 0 && row < projector->options->height;
       row++, lens.at = causes_of_moment(lens))
    for (uint32_t each = lens_moment(lens)->frame; each; each = loop_frame(loop, each)->caller)
      document_add_source(projector->document, loop_site_of_frame(loop, each)->source);
}

static void show(struct projector *projector, struct lens lens, double remaining) {
  const struct export_options *options = projector->options;
  projector->view.remaining = remaining;
  struct grid *grid = view_draw(lens, &projector->view, options->width, options->height);
  note_sources(projector, lens);
  projector->film->on_frame(projector->film->data, projector->screen, grid, remaining > 0);
  g_free(projector->screen);
  projector->screen = grid;
}

static bool move_to(struct projector *projector, struct lens lens, uint32_t from) {
  const struct film *film = projector->film;
  projector->view.moved_from = from;
  double duration = film->is_still || from == lens.at
                        ? 0
                        : animation_duration_ms(lens, from) / MAX(projector->options->speed, 1);
  for (int ms = 0; ms < duration; ms += ANIMATION_FRAME_MS)
    show(projector, lens, 1 - ms / duration);
  show(projector, lens, 0);
  return film->on_beat(film->data, lens);
}

static uint32_t end_of_step(struct lens lens, uint32_t number) {
  return loop_occurrence(lens.loop, state_step_id(state_steps(lens), number - 1))->ended;
}

static struct lens opening(const struct loop *loop, const struct export_options *options,
                           uint32_t *last) {
  struct lens lens = {.loop = loop, .internals = options->internals, .level = options->level};
  *last = end_of_step(lens, options->last_step);
  *last = *last ? *last : loop_last_moment(loop);
  return lens_at(lens, end_of_step(lens, options->first_step - 1));
}

static uint32_t advance(struct lens lens, enum stride stride, uint32_t last) {
  uint32_t next = navigate_forward(lens, stride);
  return next ? MIN(next, last) : last;
}

bool film_is_longer_than(const struct loop *loop, const struct export_options *options,
                         uint32_t beats) {
  uint32_t last;
  struct lens lens = opening(loop, options, &last);
  for (; lens.at < last && beats > 0; beats--)
    lens.at = advance(lens, STRIDE_BEAT, last);
  return lens.at < last;
}

bool film_play(const struct film *film, struct document *document, const struct loop *loop,
               const struct export_options *options) {
  struct projector projector = {film, document, options, .view = {.key_bar = options->key_bar},
                                .screen = grid_new(options->width, options->height)};
  uint32_t last;
  struct lens lens = opening(loop, options, &last);
  uint32_t first = lens.at;
  document_add_callbacks_sources(document, loop, options->internals);
  document_add_promises_sources(document, loop);
  bool goes_on = move_to(&projector, lens, first);
  while (goes_on && lens.at < last) {
    uint32_t from = lens.at;
    lens.at = advance(lens, film->stride, last);
    goes_on = move_to(&projector, lens, from);
    if (options->progress)
      options->progress((double)(lens.at - first) / (last - first));
  }
  g_free(projector.screen);
  return goes_on;
}
