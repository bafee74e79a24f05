/* An uncaught error in full, with the user's frames. */
#ifndef VIEW_ERROR_CARD_H
#define VIEW_ERROR_CARD_H

#include "view/scene.h"

/* The one that the lens's moment is about, or that has ended the process by then; or NULL. */
const struct note *error_card_note(struct lens lens);

/* It takes the area and, if it must, rows above it, up to `ceiling`. */
void error_card_draw(struct scene *scene, const struct note *error, struct rectangle area,
                     int ceiling);

#endif
