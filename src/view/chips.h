/* A callback is a chip, which keeps its name and its colour wherever it goes. */
#ifndef VIEW_CHIPS_H
#define VIEW_CHIPS_H

#include "view/scene.h"

enum { CHIP_PADDING = 2, CHIP_GAP = 1 };

/* Its queue's colour. */
unsigned chips_role(struct lens lens, uint32_t id);
/* Its label, with `~` if its place is inferred and `(unref)` if it is that. */
struct label chips_name(struct lens lens, uint32_t id);

/* A click on it leads to where it was scheduled. */
void chips_place(struct scene *scene, uint32_t id, struct rectangle area, unsigned emphasis);
void chips_draw(struct grid *grid, const struct chip *chip);

/* Lays out what is ready in these queues, head first, and counts what does not fit. Returns how
 * many there are. */
uint32_t chips_flow_queue(struct scene *scene, unsigned queues, struct rectangle area);
void chips_flow(struct scene *scene, const struct listing *listing, struct rectangle area,
                unsigned emphasis);

void chips_measure_queue(struct lens lens, unsigned queues, struct queue_size *size);
/* Of a box with this title. */
struct extent chips_box_width(const struct queue_size *size, const char *title);
struct extent chips_box_height(const struct queue_size *size, int width);

#endif
