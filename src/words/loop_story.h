/* Words for a run's loops, and for the messages between them. */
#ifndef WORDS_LOOP_STORY_H
#define WORDS_LOOP_STORY_H

#include "model/loops.h"
#include "words/label.h"

/* `loop 2, worker hash.js`; for a command's own, `npm and its launchers`. */
struct label loop_story_name(const struct loop *loop);

/* The caller frees these. The second is NULL unless the step received a message. */
char *loop_story_sent(struct lens lens);
char *loop_story_received(const struct loop *loop, uint32_t id);

/* Why a source is shown as it ran; NULL if it is as it was written. */
const char *loop_story_generated(const struct source *source);

/* Appends a sentence, after `before`, for each process that could not be probed. */
void loop_story_unwatched(GString *text, const struct loop *any, const char *before);

#endif
