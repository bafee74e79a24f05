/* What a lesson's author adds to loopscope's own sentences, and how long it all takes to read. */
#ifndef WORDS_NARRATION_H
#define WORDS_NARRATION_H

#include "model/state.h"

/* The lesson's title, or else the name of the main source. */
const char *narration_title(const struct loop *loop, const char *otherwise);

/* What the author has to say at this moment, or NULL. */
const char *narration_caption(struct lens lens);

/* How long a reader needs for what the lens's moment puts on the screen, at normal speed. */
unsigned narration_reading_ms(struct lens lens);

#endif
