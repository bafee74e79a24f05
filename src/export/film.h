/* The viewer playing a run, as the grids that it would show. A cast and a page are made of these.
 */
#ifndef EXPORT_FILM_H
#define EXPORT_FILM_H

#include "export/export.h"
#include "model/navigate.h"

struct film {
  enum stride stride;
  bool is_still; /* it leaves out the animation between beats */
  /* A frame that is moving lasts for ANIMATION_FRAME_MS. `before` is blank for the first. */
  void (*on_frame)(void *data, const struct grid *before, const struct grid *grid, bool is_moving);
  /* The last frame was of this beat. Returns false to end the film early. */
  bool (*on_beat)(void *data, struct lens lens);
  void *data;
};

/* Adds to the document the sources that the grids may quote. False if it was ended early. */
bool film_play(const struct film *film, struct document *document, const struct loop *loop,
               const struct export_options *options);

/* Whether the film, beat by beat, would have more than so many. */
bool film_is_longer_than(const struct loop *loop, const struct export_options *options,
                         uint32_t beats);

struct look film_look(const struct cell *cell);
bool film_looks_agree(struct look a, struct look b);
/* False for the right half of a wide character, which changes with its left. */
bool film_cell_has_changed(const struct grid *before, const struct grid *grid, int x, int y);

#endif
