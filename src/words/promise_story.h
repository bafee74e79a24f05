/* Sentences about promises and their reactions. The caller frees each. */
#ifndef WORDS_PROMISE_STORY_H
#define WORDS_PROMISE_STORY_H

#include "model/state.h"

char *promise_story_made(struct lens lens);
char *promise_story_settled(struct lens lens);

/* The lens's moment is about a reaction: a `then`, an `await`, or one of V8's own jobs. */
char *promise_story_scheduled(struct lens lens);
char *promise_story_ready(struct lens lens);

/* What the step does for a promise, if that is more than to call a handler with a value; or NULL.
 */
char *promise_story_of_step(const struct loop *loop, uint32_t id);

#endif
